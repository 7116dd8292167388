package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StandaloneIT {
    @TempDir
    Path temp;

    @Test
    void theDemoCountsItsSampleInEveryEncoding() {
        try (JavaProcess demo = Replica.command()
                .jvmOptions(JavaProcess.QUICK_START)
                .args("demo")
                .start(temp.resolve("demo.log"))) {
            assertThat(demo.awaitExit(Replica.PATIENCE)).as(demo::output).isZero();

            assertThat(demo.output())
                    .contains("PENDING", "RUNNING", "SUCCEEDED")
                    .doesNotContain("Warning", "ERROR");
            assertThat(demo.output())
                    .containsPattern("job +700 +█")
                    .containsPattern("数据 +500 +█")
                    .containsPattern("ログ +300 +█");
        }
    }

    @Test
    void jobsSurviveACrashAndTheDataFolderIsGuarded() throws IOException {
        Path folder = Files.createDirectories(temp.resolve("my work, $HOME"));
        Files.writeString(folder.resolve("input.txt"), Jobs.TEXT);
        Files.writeString(
                Files.createDirectory(folder.resolve("config")).resolve("application.properties"),
                "bobbin.paths.denied=secret");
        Map<String, String> request =
                Map.of("type", "wordcount", "requestId", "kept", "inputPaths", "input.txt", "outputPath", "out");
        JsonNode result;
        try (Replica first = start(folder, "first").awaitReady()) {
            result = first.run(request);
            assertThat(Path.of(result.get("outputPath").asText().replaceFirst("file:/*", "/"), "part-r-00000"))
                    .hasContent(Jobs.COUNTS);
            for (Object denied : List.of(temp.resolve("data/kafka"), "secret/notes.txt")) {
                assertThat(first.post(
                                        "/api/jobs",
                                        Map.of(
                                                "type",
                                                "wordcount",
                                                "inputPaths",
                                                denied.toString(),
                                                "outputPath",
                                                "out"))
                                .status())
                        .as("%s", denied)
                        .isEqualTo(403);
            }
            try (Replica rival = start(folder, "rival")) {
                assertThat(rival.process().awaitExit(Replica.PATIENCE)).isOne();
                assertThat(rival.process().output()).contains("in use by another Bobbin");
            }
        }

        try (Replica second = start(folder, "second").awaitReady()) {
            assertThat(second.job("kept")).isEqualTo(result);
            assertThat(second.post("/api/jobs", request).status()).isEqualTo(200);
            second.stop();
            assertThat(second.process().output()).doesNotContain("ERROR", "did not stop");
        }
    }

    private Replica start(Path workingFolder, String name) {
        return start(Replica.THIS_BUILD, temp, workingFolder, name);
    }

    static Replica start(Path build, Path temp, Path workingFolder, String name) {
        int port = Ports.free();
        return new Replica(
                Replica.command(build)
                        .jvmOptions(JavaProcess.QUICK_START)
                        .directory(workingFolder)
                        .args(
                                "standalone",
                                "--data-dir",
                                temp.resolve("data").toString(),
                                "-Dbobbin.paths.allowed=file://" + temp.resolve("data"),
                                "--kafka-port",
                                String.valueOf(Ports.free()),
                                "-Dquarkus.http.port=" + port)
                        .start(temp.resolve(name + ".log")),
                port);
    }
}
