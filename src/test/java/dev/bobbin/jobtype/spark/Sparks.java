package dev.bobbin.jobtype.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import com.google.common.primitives.Longs;
import dev.bobbin.jobtype.jar.Jars;
import dev.bobbin.model.Json;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A real Spark distribution, and users' programs for it. {@code -Dspark.home=FOLDER} names another distribution. */
public final class Sparks {
    /** The shell and YARN would each make something else of some of these. */
    public static final List<String> ODD_ARGS = List.of(
            "", "a b", "{{PWD}}", "<LOG_DIR>", "$(id)`id`", "\"x\",'y'", "数据", "--class", "C:\\dir", "two\nlines");

    /** Tells how the operator's own options arrive. */
    static final String OPTION = "a 'b' $HOME `id` \\";

    private static final Path HOME = Path.of(System.getProperty(
            "spark.home",
            System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache")
                    + "/bobbin/spark-3.5.5/pyspark"));

    private static Path apps;

    private Sparks() {}

    /** The tests' cluster runs on this JVM, and Spark does not run on Java 25. */
    public static boolean isAvailable() {
        return Runtime.version().feature() <= 21 && (Files.isDirectory(HOME) || System.getenv("BOBBIN_CI") != null);
    }

    /** Without one a test is skipped, except in CI. */
    public static Path home() {
        assumeTrue(isAvailable(), "There is no Spark for this Java. Run .ci/spark, and use Java 17.");
        return HOME;
    }

    /** The service's settings for small, quick containers on loopback. */
    public static Map<String, String> settings() throws IOException {
        Path conf = ServerFiles.newFolder("spark-conf");
        String quick = String.join(" ", JavaProcess.QUICK_START);
        Files.writeString(
                conf.resolve("spark-defaults.conf"), """
                spark.yarn.appMasterEnv.SPARK_LOCAL_IP 127.0.0.1
                spark.executorEnv.SPARK_LOCAL_IP 127.0.0.1
                spark.driver.memory 512m
                spark.executor.memory 512m
                spark.executor.instances 1
                spark.driver.defaultJavaOptions %s -Dacme.option="%s"
                spark.executor.defaultJavaOptions %s
                """.formatted(quick, OPTION.replace("\\", "\\\\\\\\"), quick));
        return Map.of("bobbin.spark.home", home().toString(), "bobbin.spark.conf-dir", conf.toString());
    }

    /** A folder on this machine with the programs, and all that they need. */
    public static synchronized Path apps() throws IOException {
        if (apps == null) {
            Path folder = ServerFiles.newFolder("spark-apps");
            for (String name : List.of("probe.py", "Tally.java")) {
                Files.write(folder.resolve(name), Resources.toByteArray(Resources.getResource("spark/" + name)));
            }
            Files.write(folder.resolve("tally.jar"), compile(folder));
            Files.writeString(folder.resolve("single.py"), "MARK = '!'\n");
            Files.write(
                    folder.resolve("lib.zip"), holding("packed/__init__.py", "shout = lambda word: word.upper()\n"));
            Files.write(folder.resolve("lib one.jar"), holding("first.txt", "1"));
            Files.writeString(folder.resolve("my settings.txt"), "2");
            Files.write(folder.resolve("data.zip"), holding("inner.txt", "3"));
            apps = folder;
        }
        return apps;
    }

    public static ObjectNode python(String... args) throws IOException {
        ObjectNode request = request("probe.py", args).put("files", uriOf("my settings.txt#settings"));
        request.putArray("pyFiles").add(uriOf("lib.zip")).add(uriOf("single.py"));
        return request;
    }

    public static ObjectNode java(String... args) throws IOException {
        return request("tally.jar", args)
                .put("libJars", uriOf("lib*.jar"))
                .put("files", uriOf("my settings.txt#settings"))
                .put("archives", uriOf("data.zip"));
    }

    /** It leaves a file in the folder each time it starts, and waits for {@link #letGoOn}. It needs no executor. */
    public static ObjectNode waitingIn(Path folder) throws IOException {
        ObjectNode request = python("wait", folder.toString()).put("numExecutors", 0);
        request.putObject("conf").put("spark.dynamicAllocation.enabled", true).put("spark.ui.enabled", false);
        return request;
    }

    public static void letGoOn(Path folder) throws IOException {
        Files.createFile(folder.resolve("go-on"));
    }

    /** The ids of the Python processes that have started there. */
    public static List<Long> runsIn(Path folder) throws IOException {
        List<Long> ids = new ArrayList<>();
        try (DirectoryStream<Path> runs = Files.newDirectoryStream(folder, "run-*")) {
            for (Path run : runs) {
                Optional.ofNullable(Longs.tryParse(Files.readString(run))).ifPresent(ids::add);
            }
        }
        return ids;
    }

    public static void awaitRunIn(Path folder) {
        await().atMost(Replica.PATIENCE).until(() -> !runsIn(folder).isEmpty());
    }

    /** A process that nobody has collected yet has no command any more. */
    public static void awaitNoProcessOf(Path folder) {
        await().atMost(Replica.PATIENCE)
                .until(() -> runsIn(folder).stream()
                        .noneMatch(id -> ProcessHandle.of(id)
                                .flatMap(process -> process.info().command())
                                .isPresent()));
    }

    private static ObjectNode request(String file, String... args) throws IOException {
        ObjectNode request = Json.MAPPER.createObjectNode().put("type", "spark").put("file", uriOf(file));
        Stream.of(args).forEach(request.putArray("args")::add);
        return request;
    }

    private static String uriOf(String name) throws IOException {
        return "file://" + apps() + "/" + name;
    }

    private static byte[] compile(Path folder) throws IOException {
        String classPath;
        try (Stream<Path> jars = Files.list(home().resolve("jars"))) {
            classPath = jars.map(Path::toString).collect(Collectors.joining(File.pathSeparator));
        }
        String source = folder.resolve("Tally.java").toString();
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", "-cp", classPath, source))
                .isZero();
        return Jars.zip(Map.of(
                "META-INF/MANIFEST.MF",
                "Manifest-Version: 1.0\nMain-Class: Tally\n".getBytes(UTF_8),
                "Tally.class",
                Files.readAllBytes(folder.resolve("Tally.class"))));
    }

    private static byte[] holding(String name, String text) throws IOException {
        return Jars.zip(Map.of(name, text.getBytes(UTF_8)));
    }
}
