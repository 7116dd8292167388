package dev.bobbin.bench;

import static org.awaitility.Awaitility.await;

import dev.bobbin.service.Yarn;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.HadoopJars;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.KafkaBroker;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import picocli.CommandLine.Option;

/** The cluster and the broker that a suite runs on. Add it to a suite as a picocli mixin. */
public final class Stack implements AutoCloseable {
    private static final Pattern COMPILER_OPTION = Pattern.compile("-XX:Tier4\\w+=\\d+");

    @Option(
            names = "--conf-dir",
            paramLabel = "DIR",
            description = "Use the cluster with these *-site.xml files, and start none.")
    Path confDir;

    @Option(
            names = "--hadoop-classpath",
            paramLabel = "PATH",
            description = "That cluster's client class path, as `hadoop classpath` prints it.")
    String classpath;

    private final List<Installation> installations = new ArrayList<>();
    private final Map<String, String> overrides = new HashMap<>();
    private HadoopCluster started;
    private KafkaBroker broker;
    private org.apache.hadoop.fs.Path scratch;

    public Path confDir() throws IOException {
        if (confDir == null) {
            started = HadoopCluster.start(ServerFiles.newFolder("benchmark-cluster"), HadoopCluster.Options.STOCK);
            confDir = started.confDir();
        }
        return confDir.toAbsolutePath();
    }

    /** For the benchmark's own reads and writes. */
    public Configuration conf() throws IOException {
        return TestHadoop.of(confDir(), overrides).conf();
    }

    /** Adds Hadoop settings to {@link #conf()}. */
    public void override(Map<String, String> settings) {
        overrides.putAll(settings);
    }

    public FileSystem fileSystem() throws IOException {
        return FileSystem.get(conf());
    }

    /** A folder on the cluster that is deleted afterwards. */
    public org.apache.hadoop.fs.Path scratch() throws IOException {
        if (scratch == null) {
            scratch = new org.apache.hadoop.fs.Path(
                    fileSystem().getHomeDirectory(), "bobbin-benchmark-" + UUID.randomUUID());
        }
        return scratch;
    }

    /** What {@code hadoop CLASS} would start: the cluster's own settings and jars, and nothing of Bobbin's. */
    public JavaProcess.Builder hadoop(String mainClass) throws IOException {
        String jars = classpath != null
                ? classpath
                : HadoopJars.of(HadoopJars.USUAL_RELEASE).resolve("*").toString();
        return JavaProcess.mainClass(confDir() + java.io.File.pathSeparator + jars, mainClass)
                .jvmOptions("--add-opens=java.base/java.lang=ALL-UNNAMED");
    }

    public void awaitNoContainers() throws IOException {
        try (Yarn yarn = new Yarn(conf())) {
            await().atMost(Replica.PATIENCE)
                    .until(() ->
                            yarn.client().getNodeReports().stream().allMatch(node -> node.getNumContainers() == 0));
        }
    }

    /** With the compiler options that the {@code bobbin} script gives the service, and no replica started yet. */
    public Installation installation(String... jvmOptions) throws IOException {
        Stream<String> scripted = COMPILER_OPTION
                .matcher(Files.readString(Path.of("bobbin")))
                .results()
                .map(MatchResult::group);
        Installation installation = new Installation(broker(), confDir())
                .jvmOptions(Stream.concat(scripted, Stream.of(jvmOptions)).toArray(String[]::new));
        installations.add(installation);
        return installation;
    }

    public KafkaBroker broker() {
        if (broker == null) {
            broker = KafkaBroker.forBenchmark();
        }
        return broker;
    }

    @Override
    public void close() throws IOException {
        installations.forEach(Installation::close);
        if (broker != null) {
            broker.close();
        }
        if (scratch != null) {
            fileSystem().delete(scratch, true);
        }
        if (started != null) {
            started.close();
        }
    }
}
