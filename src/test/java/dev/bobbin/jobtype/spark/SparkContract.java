package dev.bobbin.jobtype.spark;

import static dev.bobbin.jobtype.jar.Jars.assertEnded;
import static dev.bobbin.jobtype.spark.Sparks.java;
import static dev.bobbin.jobtype.spark.Sparks.python;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.jobtype.jar.Follower;
import dev.bobbin.jobtype.jar.Jars;
import dev.bobbin.model.Json;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a Spark job does wherever it runs. */
abstract class SparkContract {
    @TempDir
    Path temp;

    abstract Replica rest();

    /** A new folder on the default file system. */
    abstract org.apache.hadoop.fs.Path folder();

    abstract FileSystem fileSystem() throws IOException;

    @Test
    void javaAndPythonGetTheirLibrariesFilesSettingsAndArguments() throws IOException {
        String folder = folder().toString();
        try (OutputStream out = fileSystem().create(new org.apache.hadoop.fs.Path(folder, "in"))) {
            out.write("b a b\n".getBytes(UTF_8));
        }
        ObjectNode inJava = java("count", folder + "/in", folder + "/java");
        ObjectNode inPython = python("count", folder + "/in", folder + "/python");
        Stream.of(inJava, inPython).forEach(request -> Sparks.ODD_ARGS.forEach(request.withArray("args")::add));
        inJava.putObject("conf").put("spark.acme.day", "五月 = #20");

        List<JsonNode> results = runAll(inJava, inPython);

        results.forEach(result -> assertEnded(result, "SUCCEEDED"));
        assertThat(results)
                .allSatisfy(
                        result -> assertThat(result.get("exitCode").asInt(-1)).isZero());
        assertThat(linesOf(folder + "/java")).containsExactlyInAnyOrder("a123 1", "b123 2");
        assertThat(linesOf(folder + "/python")).containsExactlyInAnyOrder("A! 1", "B! 2");
        assertThat(Jars.logs(rest(), results.get(0)))
                .contains("args: " + Sparks.ODD_ARGS, "conf: 五月 = #20, option: " + Sparks.OPTION + "\n");
        assertThat(Jars.logs(rest(), results.get(1)))
                .contains("attached: 2", "secret: None", "args: " + new String(Json.write(Sparks.ODD_ARGS), UTF_8));
    }

    @Test
    void aFailureHasTheDriversOwnExceptionOrTraceback() throws IOException {
        List<JsonNode> results = runAll(
                python("early"), java("throw"), java("count").put("mainClass", "org.apache.spark.deploy.PythonRunner"));

        assertEnded(
                results.get(0),
                "TASK_FAILED",
                "The driver failed: KeyError: '键'\nTraceback",
                "File \"probe.py\", line 14");
        assertEnded(
                results.get(1),
                "TASK_FAILED",
                "The driver failed: java.lang.IllegalStateException: no input for today",
                "ArithmeticException: the root of it");
        assertThat(Jars.logs(rest(), results.get(1))).contains("at Tally.main");
        assertEnded(results.get(2), "INVALID_REQUEST", "is not in tally.jar");
    }

    @Test
    void aRunningDriverCanBeFollowedAndCancelled() throws IOException {
        String id = rest().submit(Sparks.waitingIn(temp));
        Follower follower = new Follower(rest(), id);
        follower.awaitText("waiting\n");

        rest().post("/api/jobs/" + id + "/cancel", "");

        assertEnded(rest().awaitEnd(id), "CANCELLED");
        assertThat(follower.toTheEnd()).contains("Running Spark version").doesNotContain("went on", "[skipped]");
        assertThat(Sparks.runsIn(temp)).hasSize(1);
        Sparks.awaitNoProcessOf(temp);
    }

    final List<JsonNode> runAll(ObjectNode... requests) {
        return Stream.of(requests).map(rest()::submit).toList().stream()
                .map(rest()::awaitEnd)
                .toList();
    }

    private List<String> linesOf(String output) throws IOException {
        try (InputStream in = fileSystem().open(new org.apache.hadoop.fs.Path(output, "part-00000"))) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        }
    }
}
