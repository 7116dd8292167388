package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Templates, pipelines and waiting for data, as a user of the command line and of REST meets them. */
class TemplatesIT {
    private final Workbench bench = Workbench.shared();
    private final Replica rest = bench.rest();
    private final Shell shell = bench.shell();

    private void write(String name, String text) throws IOException {
        Path file = bench.folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    @Test
    void aTemplateIsAppliedBackfilledRepairedAndExported() throws IOException {
        write("days/20250501/a.log", "one");
        write("days/20250503/a.log", "three three three");
        write("daily.yaml", """
                name: daily
                params: {top: 20}
                schedule: {cron: 30 2 * * *, timeZone: Asia/Shanghai, end: 2025-12-31}
                request:
                  type: wordcount
                  inputPaths:
                    - days/{{date:yyyyMMdd}}/*.log
                  outputPath: by-day
                  outputLayout: table
                  lowercase: yes
                  top: "{{params.top}}"
                """);
        assertThat(shell.start("bobbin apply daily.yaml --dry-run").exitsWith(0).out())
                .contains("daily would be version 1", "top: 20");
        assertThat(rest.get("/api/templates/daily").status()).isEqualTo(404);
        shell.start("bobbin apply daily.yaml").exitsWith(0);
        String backfill = "bobbin backfill daily --from 2025-05-01 --to 2025-05-03 ";

        assertThat(shell.start(backfill + "--wait").exitsWith(1).out())
                .contains("2 succeeded, 1 failed", "daily.20250501T183000Z");
        write("days/20250502/a.log", "two two");
        assertThat(shell.start(backfill + "--rerun failed --dry-run")
                        .exitsWith(0)
                        .out())
                .contains("1 of 3 times would run");
        shell.start(backfill + "--rerun failed --wait").exitsWith(0);

        assertThat(IntStream.rangeClosed(1, 3)
                        .mapToObj(day -> bench.folder.resolve("by-day/dt=2025-05-0" + day + "/part-r-00000")))
                .map(Files::readString)
                .containsExactly("one\t1\n", "two\t2\n", "three\t3\n");
        assertThat(rest.get("/api/jobs?template=daily").json().get("jobs")).hasSize(4);
        assertThat(shell.start("bobbin run daily -p top=5 --time 2025-05-02 --dry-run")
                        .exitsWith(0)
                        .out())
                .contains("days/20250502/*.log", "top: 5");
        assertThat(shell.start("bobbin templates daily --export | bobbin apply - && bobbin templates daily")
                        .exitsWith(0)
                        .out())
                .contains("daily is unchanged, at version 1", "daily.20250502T183000Z");
    }

    @Test
    void aScheduleFiresPausesItselfAndShowsInTheMetrics() {
        Map<String, Object> template = Map.of(
                "schedule", Map.of("cron", "* * * * * *", "overlap", "skip", "pauseAfterFailures", 2),
                "request", Map.of("type", "wordcount", "inputPaths", "absent/{{date}}", "outputPath", "counts"));
        assertThat(rest.put("/api/templates/ticking", template).json().get("nextTimes"))
                .hasSize(5);

        await().atMost(Replica.PATIENCE)
                .until(() ->
                        rest.get("/api/templates/ticking").json().get("paused").asBoolean());

        assertThat(rest.metric("bobbin_schedule_failures", "template=\"ticking\""))
                .isEqualTo(2);
        assertThat(rest.metric("bobbin_schedule_paused", "template=\"ticking\"", "cause=\"failures\""))
                .isEqualTo(1);
        assertThat(shell.start("bobbin templates").exitsWith(0).out())
                .contains("paused by itself (2 runs in a row failed");
        assertThat(rest.delete("/api/templates/ticking").status()).isEqualTo(200);
    }

    @Test
    void nextTimesCanBeAskedForFromAnyMoment() {
        rest.put(
                "/api/templates/zurich",
                Map.of(
                        "paused", true,
                        "schedule", Map.of("cron", "30 2 * * *", "timeZone", "Europe/Zurich"),
                        "request", Workbench.wordCount("").without("requestId")));

        assertThat(rest.get("/api/templates/zurich?after=2022-03-26T12:00:00+01:00&count=2")
                        .json()
                        .get("nextTimes"))
                .extracting(JsonNode::asText)
                .containsExactly("2022-03-27T01:00:00Z", "2022-03-28T00:30:00Z");
        assertThat(rest.post("/api/templates/zurich/run?dryRun=true", "").status())
                .isEqualTo(400);
    }

    @Test
    void aPipelineWaitsForItsDataAndHandsOneStepsOutputToTheNext() throws IOException {
        write("chain.yaml", """
                type: pipeline
                requestId: chain
                steps:
                  - {id: count, type: wordcount, inputPaths: [drop], outputPath: counts, waitFor: [drop/*]}
                  - {id: recount, type: wordcount, inputPaths: ["{{steps.count.outputPath}}"], outputPath: counts}
                  - {id: never, type: wordcount, after: [], inputPaths: [input.txt], outputPath: counts,
                     waitFor: drop/_SUCCESS, waitTimeout: 1s}
                """);
        write("drop/a.txt._COPYING_", "half");
        shell.start("bobbin submit chain.yaml").exitsWith(0);

        assertThat(rest.awaitEnd("chain.never").at("/error/code").asText()).isEqualTo("INPUT_NOT_FOUND");
        assertThat(rest.job("chain.count").at("/waitingFor/0").asText()).endsWith("/drop/*");
        Files.move(bench.folder.resolve("drop/a.txt._COPYING_"), bench.folder.resolve("drop/a.txt"));
        assertThat(rest.awaitEnd("chain").get("status").asText()).isEqualTo("FAILED");
        assertThat(rest.job("chain.recount").get("topWords").findValuesAsText("word"))
                .contains("half");

        write("drop/_SUCCESS", "");
        assertThat(shell.start("bobbin rerun chain --id again --wait")
                        .exitsWith(0)
                        .out())
                .containsPattern("recount +SUCCEEDED +chain.recount")
                .containsPattern("never +SUCCEEDED +again.never");
    }
}
