package dev.bobbin.jobtype.jar;

import static dev.bobbin.jobtype.jar.Jars.assertEnded;
import static dev.bobbin.jobtype.jar.Jars.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.client.Shell;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.Json;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drivers in a child JVM, with no cluster. What goes wrong in a driver is the same on YARN. */
class StandaloneJarIT {
    @TempDir
    static Path temp;

    private static Replica rest;

    @BeforeAll
    static void start() throws IOException {
        Path apps = Files.createDirectories(temp.resolve("apps"));
        Files.write(apps.resolve("app.jar"), Jars.probe());
        Files.write(apps.resolve("bare.jar"), Jars.probe(UnaryOperator.identity(), ""));
        Files.write(
                apps.resolve("future.jar"), Jars.probe(StandaloneJarIT::forJava55, "Main-Class: " + Jars.PROBE + "\n"));
        Files.writeString(apps.resolve("broken.jar"), "<html>404</html>");
        Files.write(apps.resolve("lib one, ${x}.jar"), Jars.holding("first.txt", "1"));
        Files.write(apps.resolve("lib2.jar"), Jars.holding("second.txt", "2"));
        Files.write(temp.resolve("data.zip"), Jars.holding("inner.txt", "4"));
        Files.writeString(temp.resolve("my settings.txt"), "3");
        Files.writeString(temp.resolve("input.txt"), "a\nb\n");
        Files.write(temp.resolve("outside.jar"), Jars.probe());
        Files.createSymbolicLink(apps.resolve("link.jar"), temp.resolve("outside.jar"));
        int port = Ports.free();
        rest = new Replica(
                        Replica.command()
                                .jvmOptions(JavaProcess.QUICK_START)
                                .directory(temp)
                                .env("SERVICE_PASSWORD", "secret")
                                .args(
                                        "standalone",
                                        "--kafka-port",
                                        String.valueOf(Ports.free()),
                                        "-Dquarkus.http.port=" + port)
                                .args("-Dbobbin.jars.allowed=file://" + apps, "-Dbobbin.retry-delay=10ms")
                                .args("-Dbobbin.uploads.lifetime=2s")
                                .args("-Dbobbin.hadoop.properties.\"mapreduce.job.counters.max\"=300")
                                .start(temp.resolve("service.log")),
                        port)
                .awaitReady();
    }

    @AfterAll
    static void stop() {
        rest.close();
    }

    @Test
    void argumentsArriveAsTheyWereSentAndTheServicesEnvironmentDoesNot() {
        String[] args = {"echo", "", "a b", "${env.HOME}", "$(id)", "\"x\",'y'", "数据", "-Dx=1", "@file", "C:\\dir"};

        JsonNode result = rest.run(request("apps/app.jar", args));

        assertEnded(result, "SUCCEEDED");
        assertThat(result.get("exitCode").asInt()).isZero();
        assertThat(Jars.logs(rest, result)).contains(Arrays.toString(args)).doesNotContain("SERVICE_PASSWORD");
    }

    @Test
    void aWordThatIsNoClassGoesToTheManifestsClassAsWithYarnJar() {
        assertThat(Jars.logs(rest, rest.run(request("apps/app.jar", "x").put("mainClass", "echo"))))
                .contains("[echo, x]");
        assertEnded(rest.run(request("apps/bare.jar", "echo").put("mainClass", Jars.PROBE)), "SUCCEEDED");
    }

    @Test
    void aStreamingJobRunsItsScriptOrFailsWithItsException() throws IOException {
        new Shell(temp, Map.of()).require("python3 --version");
        Files.write(temp.resolve("apps/streaming.jar"), Jars.streaming());
        Files.write(temp.resolve("apps/cli.jar"), Jars.commonsCli());
        Files.writeString(temp.resolve("mapper.py"), Jars.STREAMING_MAPPER);

        List<String> ids = Stream.of("price", "prize")
                .map(key -> rest.submit(request(
                                "apps/streaming.jar",
                                "-mapper",
                                "python3 mapper.py " + key,
                                "-input",
                                temp + "/input.txt",
                                "-output",
                                temp + "/" + key)
                        .put("files", "mapper.py")
                        .put("libJars", "apps/cli.jar")))
                .toList();

        assertEnded(rest.awaitEnd(ids.get(0)), "SUCCEEDED");
        assertThat(temp.resolve("price/part-00000")).hasContent("a\t3\nb\t3\n");
        assertEnded(rest.awaitEnd(ids.get(1)), "TASK_FAILED", "KeyError: 'prize' (mapper.py, line 3)");
        assertThat(rest.job(ids.get(1)).has("usage")).isFalse();
    }

    @Test
    void theCommandLineFollowsADriversOutputAndEndsAsTheJobDoes() throws IOException {
        Shell shell = new Shell(temp, Map.of("BOBBIN_URL", rest.url()));
        String id = rest.submit(request("apps/app.jar", "chatter", temp + "/gate", "2000"));
        String failing = rest.submit(request("apps/app.jar", "throw", "May").put("maxAttempts", 2));
        try (Shell.Run following = shell.start("bobbin logs --follow " + id);
                Shell.Run toAFailure = shell.start("bobbin logs -f " + failing)) {
            await().atMost(Replica.PATIENCE).until(following::out, "waiting\n"::equals);
            Shell.Run soFar = shell.start("bobbin logs " + id).exitsWith(0);
            assertThat(soFar.out()).contains("attempt 1 started").endsWith("so far:\nwaiting\n");
            assertThat(soFar.err()).contains("bobbin logs --follow " + id);
            Files.createFile(temp.resolve("gate"));

            assertThat(following.exitsWith(0).out()).isEqualTo(Follower.chatter(2_000));
            assertThat(toAFailure.exitsWith(1).out()).contains("the ledger of May is unbalanced");
            assertThat(toAFailure.err()).contains("Attempt 2:", "bobbin: TASK_FAILED");
        }
        assertThat(rest.get("/api/jobs/" + id + "/logs/live?cursor=x").status()).isEqualTo(400);
    }

    @Test
    void anUploadExpiresOnceNoUnfinishedJobNamesIt() {
        String needed = rest.post("/api/uploads", "a b").json().get("path").asText();
        String idle = rest.post("/api/uploads", "c").json().get("path").asText();
        Function<String, ObjectNode> count = input -> Json.MAPPER
                .createObjectNode()
                .put("type", "wordcount")
                .put("inputPaths", input)
                .put("outputPath", "counts");
        String waiting = rest.submit(count.apply(needed).put("after", "much-later"));

        await().atMost(Replica.PATIENCE)
                .until(() -> Files.notExists(Location.parse(idle).toFile()));

        assertEnded(rest.run(count.apply(idle).put("requestId", "too-late")), "INPUT_NOT_FOUND", "expired");
        rest.submit(count.apply("input.txt").put("requestId", "much-later"));
        assertThat(rest.awaitEnd(waiting).path("totalWords").asInt()).isEqualTo(2);
        await().atMost(Replica.PATIENCE)
                .until(() -> Files.notExists(Location.parse(needed).toFile()));
    }

    @Test
    void librariesFilesAndArchivesReachTheTasks() {
        ObjectNode request = request("apps/app.jar", "job", temp + "/input.txt", "attachments");

        JsonNode result = rest.run(request.put("libJars", "apps/lib*.jar")
                .put("files", "my settings.txt#settings")
                .put("archives", "data.zip"));

        assertEnded(result, "SUCCEEDED");
        assertThat(result.get("counters").get("Seen.1 2 3 4").asLong()).isEqualTo(2);
    }

    @Test
    void aJobMayHaveMoreCountersThanHadoopsDefaultLimit() {
        JsonNode result = rest.run(request("apps/app.jar", "job", temp + "/input.txt", "counters"));

        assertEnded(result, "SUCCEEDED");
        assertThat(result.get("counters").fieldNames())
                .toIterable()
                .filteredOn(name -> name.startsWith("Many."))
                .hasSize(200);
    }

    @Test
    void aRequestForTooManyFilesIsRefused() throws IOException {
        Path many = Files.createDirectory(temp.resolve("many"));
        for (int i = 0; i < 2_000; i++) {
            Files.createFile(many.resolve(i + ".txt"));
        }

        assertEnded(rest.run(request("apps/app.jar", "echo").put("files", "many/*")), "INPUT_TOO_LARGE", "2001 files");
    }

    @Test
    void aFailedJobFailsADriverThatExitsWithZero() {
        assertEnded(
                rest.run(request("apps/app.jar", "job", temp + "/input.txt", "fail")),
                "TASK_FAILED",
                "exited with code 0",
                "bad record: a");
    }

    @Test
    void aDriverRunsAgainOnlyIfTheRequestAllowsIt() {
        JsonNode once = rest.run(request("apps/app.jar", "throw", "May"));
        assertEnded(once, "TASK_FAILED", "IllegalStateException: the ledger of May is unbalanced");
        assertThat(once.get("attempt").asInt()).isOne();
        assertThat(Jars.logs(rest, once)).contains("Probe.main");

        JsonNode twice = rest.run(request("apps/app.jar", "exit", "7").put("maxAttempts", 2));
        assertThat(List.of(twice.get("attempt").asInt(), twice.get("exitCode").asInt()))
                .containsExactly(2, 7);
    }

    @Test
    void eachCommonFaultIsNamedWithItsRemedy() {
        assertEnded(rest.run(request("apps/none.jar")), "INPUT_NOT_FOUND", "none.jar", "upload");
        assertEnded(rest.run(request("apps/app.jar").put("libJars", "apps/none*.jar")), "INPUT_NOT_FOUND", "none*.jar");
        assertEnded(rest.run(request("apps/broken.jar")), "INVALID_REQUEST", "is not a jar");
        assertEnded(rest.run(request("apps/bare.jar")), "INVALID_REQUEST", "no Main-Class");
        assertEnded(
                rest.run(request("apps/bare.jar").put("mainClass", "Etl")),
                "INVALID_REQUEST",
                "'Etl' is not in bare.jar");
        assertEnded(
                rest.run(request("apps/bare.jar", "-ls").put("mainClass", "org.apache.hadoop.fs.FsShell")),
                "INVALID_REQUEST",
                "is not in bare.jar");
        assertEnded(rest.run(request("apps/app.jar").put("files", "outside.jar")), "FORBIDDEN", "bobbin.jars.allowed");
        assertEnded(rest.run(request("apps/future.jar")), "TASK_FAILED", "--release");
        assertEnded(
                rest.run(request("apps/app.jar", "wrong-fs")), "TASK_FAILED", "Wrong FS", "path.getFileSystem(conf)");
        assertEnded(rest.run(request("apps/app.jar").put("files", "my settings.txt")), "INVALID_REQUEST", "#NAME");
    }

    @Test
    void codeRunsOnlyFromTheAllowedPrefixesAndJobsCannotWriteThere() {
        for (Object request : List.of(
                request("outside.jar"),
                request("apps/../outside.jar"),
                request("apps/app.jar").put("libJars", "outside.jar"),
                Map.of("type", "wordcount", "inputPaths", "input.txt", "outputPath", "apps/out"))) {
            Replica.Answer answer = rest.post("/api/jobs", request);
            assertThat(answer.status()).isEqualTo(403);
            assertThat(answer.body()).contains("bobbin.jars.allowed");
        }
        assertEnded(rest.run(request("apps/link.jar", "echo")), "FORBIDDEN", "symbolic link");
    }

    @Test
    void genericOptionsLoadCodeOnlyFromTheAllowedPrefixes() throws IOException {
        Files.write(temp.resolve("apps/first.jar"), Jars.holding("first.txt", "1"));
        Files.write(temp.resolve("first.bin"), Jars.holding("first.txt", "outside"));
        String settings = "<configuration><property><name>my.key</name><value>xml</value></property></configuration>";
        Files.writeString(temp.resolve("apps/my.xml"), settings);
        Files.writeString(temp.resolve("my.xml"), settings);

        assertThat(Jars.logs(
                        rest,
                        rest.run(request("apps/app.jar", "tool", "-libjars", temp + "/apps/first.jar", "-Dmy.key=v"))))
                .contains("tool: 1 v");
        ObjectNode withConf = request("apps/app.jar", "tool", "-conf", "my.xml").put("libJars", "apps/first.jar");
        assertThat(Jars.logs(rest, rest.run(withConf.put("files", "apps/my.xml"))))
                .contains("tool: 1 xml");

        assertThat(rest.post("/api/jobs", request("apps/app.jar", "tool", "-libjars", temp + "/first.bin"))
                        .status())
                .isEqualTo(403);
        assertEnded(rest.run(withConf.put("files", "my.xml")), "FORBIDDEN", "bobbin.jars.allowed");
        assertEnded(
                rest.run(
                        request("apps/app.jar", "tool", "-libjars", "first.bin").put("files", "first.bin")),
                "FORBIDDEN",
                "bobbin.jars.allow-any-code");
        assertEnded(
                rest.run(request("apps/app.jar", "tool", "-libjars", temp + "/apps/link.jar")),
                "FORBIDDEN",
                "symbolic link");
    }

    @Test
    void attachmentsBringCodeOnlyFromTheAllowedPrefixes() throws IOException {
        byte[] classes = Jars.holding("acme/Etl.class", "");
        Files.write(temp.resolve("classes.zip"), classes);
        Files.write(temp.resolve("apps/classes.zip"), classes);
        // A zip has each name twice. This one's index calls the entry text, and a stream finds the class.
        String zip = new String(classes, StandardCharsets.ISO_8859_1);
        Files.writeString(
                temp.resolve("hidden.zip"),
                zip.replaceFirst("(?s)(.*)Etl\\.class", "$1Etl-1.txt"),
                StandardCharsets.ISO_8859_1);

        for (String archive : List.of("classes.zip#com", "hidden.zip#com")) {
            assertEnded(
                    rest.run(request("apps/app.jar", "echo").put("archives", archive)), "FORBIDDEN", "acme/Etl.class");
        }
        assertEnded(
                rest.run(request("apps/app.jar", "echo").put("archives", "data.zip#META-INF")), "FORBIDDEN", "as code");
        for (String name : List.of("libhadoop.so", "core-site.xml", "container-log4j.properties")) {
            assertEnded(rest.run(request("apps/app.jar", "echo").put("files", "input.txt#" + name)), "FORBIDDEN", name);
        }
        ObjectNode harmless = request("apps/app.jar", "echo");
        harmless.putArray("archives")
                .add("apps/classes.zip#com")
                .add("classes.zip")
                .add("data.zip#words");
        assertEnded(rest.run(harmless), "SUCCEEDED");
    }

    @Test
    void aTimeoutKillsTheDriverAndKeepsItsOutput() {
        JsonNode result = rest.run(request("apps/app.jar", "hang", temp + "/input.txt", temp + "/runs")
                .put("timeout", "9s"));

        assertEnded(result, "TIMEOUT");
        assertThat(Jars.logs(rest, result)).contains("The end of the driver's output");
        await().until(() -> ProcessHandle.of(rest.process().pid())
                .orElseThrow()
                .descendants()
                .findAny()
                .isEmpty());
    }

    private static byte[] forJava55(byte[] classFile) {
        classFile[7] = 99;
        return classFile;
    }
}
