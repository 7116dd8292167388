package dev.bobbin.jobtype.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.bobbin.jobtype.jar.Jars;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spark's local mode in a child process of {@code bobbin standalone}. */
@Tag("long")
class StandaloneSparkIT extends SparkContract {
    private static Path home;
    private static Replica rest;

    @BeforeAll
    static void start() throws IOException {
        home = ServerFiles.newFolder("standalone-spark");
        int port = Ports.free();
        JavaProcess.Builder command = Replica.command()
                .jvmOptions(JavaProcess.QUICK_START)
                .directory(home)
                .env("SERVICE_PASSWORD", "secret")
                .args("standalone", "--kafka-port", String.valueOf(Ports.free()), "-Dquarkus.http.port=" + port);
        Sparks.settings().forEach((name, value) -> command.args("-D" + name + "=" + value));
        command.args("-Dbobbin.jars.allowed=file://" + Sparks.apps());
        rest = new Replica(command.start(home.resolve("service.log")), port).awaitReady();
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(rest).ifPresent(Replica::close);
    }

    @Override
    Replica rest() {
        return rest;
    }

    @Override
    org.apache.hadoop.fs.Path folder() {
        return new org.apache.hadoop.fs.Path(
                home.resolve("data-" + UUID.randomUUID()).toString());
    }

    @Override
    FileSystem fileSystem() throws IOException {
        return FileSystem.getLocal(new Configuration());
    }

    @Test
    void aTasksExceptionIsTheHeadlineOfTheDriversTraceback() throws IOException {
        Jars.assertEnded(
                rest.run(Sparks.python("task")), "TASK_FAILED", "The driver failed: KeyError: 'a'\n", "{}[record]");
    }

    @Test
    void onlyAnExceptionThatEndsTheDriverIsItsCause() throws IOException {
        List<JsonNode> results = runAll(
                Sparks.python("survive", "os.kill(os.getpid(), 9)"),
                Sparks.python("survive", "sys.exit('too few rows')"),
                Sparks.python(
                        "survive",
                        "try: 1 / 0\nexcept Exception as e: raise OSError('jdbc:x://db?pass' + 'word=hunter2\\nmore') from e"));

        Jars.assertEnded(
                results.get(0),
                "TASK_FAILED",
                "The driver was killed by SIGKILL",
                "last words were: wrote 100 rows\n",
                "memoryOverhead");
        Jars.assertEnded(
                results.get(1), "TASK_FAILED", "The driver exited with code 1. Its last words were: too few rows\n");
        Jars.assertEnded(
                results.get(2),
                "TASK_FAILED",
                "The driver failed: OSError: jdbc:x://db?password=***\nCaused by: ZeroDivisionError");
        assertThat(results.get(2).get("error").toString()).doesNotContain("hunter2", "KeyError");
    }

    @Test
    void aBurstStartsOnlyTwoDrivers() throws IOException {
        ObjectNode request = Sparks.waitingIn(temp);
        List<String> ids = Stream.generate(() -> rest.submit(request)).limit(25).toList();

        assertThat(ids.stream().map(id -> rest.job(id).get("status").asText()))
                .filteredOn("RUNNING"::equals)
                .hasSize(2);

        Lists.reverse(ids).forEach(id -> rest.post("/api/jobs/" + id + "/cancel", ""));
        ids.forEach(rest::awaitEnd);
    }
}
