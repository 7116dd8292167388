package dev.bobbin.ledger.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import dev.bobbin.decide.MemoryLedger;
import dev.bobbin.decide.Requests;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.ledger.index.JobIndex;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.result.WaitSummary;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.RecordKind;
import dev.bobbin.model.state.Submission;
import dev.bobbin.model.state.Wait;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The file holds records that a real service wrote in format 1. Every later release must read them whole, so it never changes. */
class FormatTest {
    private final MemoryLedger ledger = new MemoryLedger();

    static List<String> lines() throws IOException {
        return Resources.readLines(Resources.getResource("formats/ledger-1.tsv"), UTF_8);
    }

    static Stream<String> jobs() throws IOException {
        return lines().stream().filter(line -> line.startsWith("job/"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("jobs")
    void nothingOfAStoredJobIsLost(String line) {
        ledger.append(keyOf(line), valueOf(line), 1);
        ObjectNode stored = Json.read(valueOf(line), ObjectNode.class);

        JobState job =
                ledger.reopen().jobs().find(new JobId(keyOf(line).substring(4))).orElseThrow();

        assertThat(Json.MAPPER.<JsonNode>valueToTree(WaitSummary.textsOf(job.waits())))
                .isEqualTo(stored.remove("waitingFor"));
        // Repeats are now told by the request itself, and a launch names its runner.
        stored.findParents("fingerprint").forEach(request -> ((ObjectNode) request).remove("fingerprint"));
        stored.findParents("launch").forEach(attempt -> {
            ObjectNode launch = (ObjectNode) attempt.get("launch");
            launch.remove("idle");
            Optional.ofNullable(launch.remove("applicationId")).ifPresent(id -> launch.set("handle", id));
        });
        assertHolds(Json.read(Json.write(job), JsonNode.class), stored, "");
    }

    private static void assertHolds(JsonNode read, JsonNode stored, String at) {
        if (stored.isObject()) {
            stored.properties()
                    .forEach(field ->
                            assertHolds(read.path(field.getKey()), field.getValue(), at + "/" + field.getKey()));
        } else if (stored.isArray()) {
            assertThat(read).as(at).hasSameSizeAs(stored);
            IntStream.range(0, stored.size()).forEach(i -> assertHolds(read.get(i), stored.get(i), at + "/" + i));
        } else {
            assertThat(read).as(at).isEqualTo(stored);
        }
    }

    @Test
    void aWholeLedgerOpens() throws IOException {
        lines().stream()
                .filter(line -> !line.startsWith("command"))
                .forEach(line -> ledger.append(keyOf(line), valueOf(line), 1));

        LedgerView view = ledger.reopen();

        assertThat(view.checkpoint().nextSequence()).isEqualTo(13);
        assertThat(view.snapshot().all(RecordKind.READ_MARK)).hasSize(1);
        assertThat(view.snapshot()
                        .all(RecordKind.EARLY_CANCEL)
                        .get("early")
                        .command()
                        .action())
                .isEqualTo(new Action.Cancel(new JobId("early")));
        assertThat(view.jobs().find(new JobId("waiting")).orElseThrow().inputFrom())
                .contains(new JobId("pull"));
        assertThat(view.jobs()
                        .find(new JobId("missing.2"))
                        .orElseThrow()
                        .submission()
                        .group()
                        .startedBy())
                .isEqualTo(new Action.Rerun(new JobId("missing"), false, false));
    }

    @Test
    void anUndecidedCommandKeepsWhatItsAddressStoodFor() throws IOException {
        Envelope envelope = VersionOne.command(valueOf(lines().stream()
                .filter(line -> line.startsWith("command"))
                .findFirst()
                .orElseThrow()));

        assertThat(envelope.implied()).isEqualTo(Map.of("type", "rerun", "jobId", "missing"));
        assertThat(envelope.raw().value()).asString(UTF_8).isEqualTo("{\"requestId\":\"missing.2\"}");
    }

    @Test
    void whatALaterReleaseAddsIsIgnored() {
        JobState job = JobState.pending(
                Submission.of(new JobId("a"), 0, Instant.EPOCH, "a", Requests.of(request -> {}), Map.of()));
        ObjectNode waiting = Json.read(Json.write(job), ObjectNode.class).put("colour", "red");
        waiting.putArray("waits").addObject().put("for", "moonrise").put("where", "east");
        JobState failed = JobState.pending(
                        Submission.of(new JobId("b"), 1, Instant.EPOCH, "b", job.request(), Map.of()))
                .finish(JobStatus.FAILED, new JobError(ErrorCode.TIMEOUT, "why"), Instant.EPOCH);
        ledger.append("schedule/nightly", "{}".getBytes(UTF_8), Format.VERSION);
        ledger.append("job/a", Json.write(waiting), Format.VERSION);
        ledger.append(
                "job/b",
                new String(Json.write(failed), UTF_8)
                        .replace("TIMEOUT", "NEW_CODE")
                        .getBytes(UTF_8),
                Format.VERSION);

        JobIndex jobs = ledger.reopen().jobs();

        assertThat(jobs.find(new JobId("a")).orElseThrow().waits()).containsExactly(new Wait.Unknown());
        assertThat(jobs.find(new JobId("b")).orElseThrow().error().message()).isEqualTo("why");
    }

    @Test
    void aLaterFormatStopsTheReader() {
        ledger.append("job/a", "{}".getBytes(UTF_8), Format.VERSION + 1);

        assertThatThrownBy(ledger::reopen).hasMessageContaining("Upgrade this replica");
    }

    private static String keyOf(String line) {
        return line.substring(0, line.indexOf('\t'));
    }

    private static byte[] valueOf(String line) {
        return line.substring(line.indexOf('\t') + 1).getBytes(UTF_8);
    }
}
