package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackfillsTest extends ScheduleCase {
    private static final String FEED =
            "{'type': 'pipeline', 'steps': [{'id': 'pull', 'type': 'ftp-ingest', 'outputPath': '/raw/{{jobId}}'}, {'id': 'count', 'type': 'count', 'inputFrom': 'pull'}]}";

    private String backfill(String fields) {
        return accept("{'type': 'backfill', 'template': 't', " + fields + "}");
    }

    @Test
    void itRunsEachTimeOfWholeDaysInTheSchedulesZoneOneAfterAnother() {
        apply("'cron': '30 2,23 * * *', 'timeZone': 'Asia/Shanghai'");
        String id = backfill("'from': '2026-12-01', 'to': '2026-12-02'");
        assertThat(activeIds()).containsExactly(id, "t.20261130T183000Z");

        takeOver();
        succeedAll();

        assertThat(runs()).containsExactly("30T18:30", "01T15:30", "01T18:30", "02T15:30");
        assertThat(ended()).endsWith(id + "=SUCCEEDED");
        assertThat(history().spans()).hasSize(1);
    }

    @Test
    void maxRunningLetsItsRunsOverlap() {
        apply("'cron': '@daily'");
        backfill("'from': '2026-12-01', 'to': '2026-12-31', 'maxRunning': 3");

        assertThat(working()).hasSize(3);
        assertThat(activeIds()).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({"none, 01T00:00", "failed, 01T00:00 03T00:00", "all, 01T00:00 02T00:00 03T00:00 04T00:00"})
    void itKnowsWhatHasRunEvenAfterTheJobsAreForgotten(String rerun, String expected) {
        apply("'cron': '@daily', 'end': '2027-01-04'");
        takeOverAt("2027-01-04T01:00:00Z");
        succeed("t.20270102T000000Z");
        conclude("t.20270103T000000Z", PERMANENT);
        conclude("t.20270104T000000Z", Failure.permanent(new JobError(ErrorCode.OUTCOME_UNKNOWN, "lost")));
        takeOverAt("2027-02-01T00:00:00Z");
        assertThat(ledger.view().jobs().outline(new JobId("t.20270102T000000Z")))
                .isEmpty();
        results.clear();
        String range = "'from': '2027-01-01', 'to': '2027-01-04', 'rerun': '" + rerun + "'";

        JsonNode preview = answer("{'type': 'backfill', 'template': 't', 'dryRun': true, " + range + "}");
        assertThat(preview.findValuesAsText("before")).containsExactly("none", "succeeded", "failed", "unknown");
        assertThat(activeIds()).isEmpty();
        backfill(range);
        succeedAll();

        assertThat(String.join(" ", runs())).isEqualTo(expected);
        assertThat(runs()).hasSize(preview.get("toRun").asInt());
    }

    @Test
    void aFailedTimeKeepsTheStepsThatSucceededUnlessTheyWereEdited() {
        apply("'cron': '@daily'", FEED);
        String id = backfill("'from': '2026-12-01', 'to': '2026-12-01'");
        succeed("t.20261201T000000Z.pull");
        conclude("t.20261201T000000Z.count", PERMANENT);
        assertThat(job(id).error().message()).contains("1 of its runs", "rerun set to failed");

        apply("'cron': '@daily'", FEED.replace("'inputFrom'", "'top': 5, 'inputFrom'"));
        backfill("'from': '2026-12-01', 'to': '2026-12-01', 'rerun': 'failed'");
        String count = Iterables.getOnlyElement(working());
        assertThat(count).matches("t\\.20261201T000000Z\\.r\\w{6}\\.count");
        assertThat(job(count).inputFrom()).contains(new JobId("t.20261201T000000Z.pull"));
        conclude(count, PERMANENT);

        apply("'cron': '@daily'", FEED.replace("/raw", "/other"));
        backfill("'from': '2026-12-01', 'to': '2026-12-01', 'rerun': 'failed'");
        assertThat(Iterables.getOnlyElement(working())).endsWith(".pull");
    }

    @Test
    void itFailsWhileATimeOfItsRangeIsStillFailedAndAnOldRunCannotUndoItsRepair() {
        String range = "'from': '2026-12-01', 'to': '2026-12-01'";
        apply("'cron': '@daily'");
        backfill(range);
        conclude("t.20261201T000000Z", PERMANENT);
        assertThat(job(backfill(range)).error().message()).startsWith("1 of its times had failed before");

        String repair = backfill(range + ", 'rerun': 'failed'");
        succeedAll();

        assertThat(job(repair).status()).isEqualTo(JobStatus.SUCCEEDED);
        assertThat(refusal("{'type': 'rerun', 'jobId': 't.20261201T000000Z'}")).contains("rerun already");
    }

    @ParameterizedTest
    @CsvSource({"0 3 * * *, 2", "0 2 * * *, 2", "'30 2,14 * * *', 7"})
    void daysThatRanAtAnotherHourHaveRun(String cron, int toRun) {
        apply("'cron': '30 2 * * *'");
        backfill("'from': '2026-12-02', 'to': '2026-12-04'");
        succeedAll();
        apply("'cron': '" + cron + "'");

        assertThat(answer(
                                "{'type': 'backfill', 'template': 't', 'from': '2026-12-01', 'to': '2026-12-05', 'dryRun': true}")
                        .get("toRun")
                        .asInt())
                .isEqualTo(toRun);
    }

    @Test
    void noTimeRunsTwiceWhenBackfillsAndTheScheduleMeet() {
        apply("'cron': '@hourly'");
        takeOverAt("2027-01-01T20:30:00Z");
        backfill("'from': '2027-01-01', 'to': '2027-01-01', 'maxRunning': 4");
        backfill("'from': '2027-01-01', 'to': '2027-01-01'");
        succeedAll();
        runHappilyUntil("2027-01-01T23:00:00Z");

        assertThat(runs()).hasSize(24).doesNotHaveDuplicates();
        assertThat(skips()).isEmpty();
    }

    @Test
    void aCancelStopsItsRunsAndStartsNoMore() {
        apply("'cron': '@daily'", FEED);
        String id = backfill("'from': '2026-12-01', 'to': '2026-12-31', 'maxRunning': 2");
        accept("{'type': 'cancel', 'jobId': '" + id + "'}");

        assertThat(activeIds()).isEmpty();
        assertThat(ended()).hasSize(7).allMatch(end -> end.endsWith("=KILLED")).endsWith(id + "=KILLED");
    }

    @Test
    void itEndsIfItsTemplateIsDeleted() {
        apply("'cron': '@daily'");
        String id = backfill("'from': '2026-12-01', 'to': '2026-12-31'");
        answer("{'type': 'delete-template', 'template': 't'}");
        succeedAll();

        assertThat(job(id).error().message()).contains("deleted before 2026-12-02T00:00:00Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1971-01-01 | 2026-01-01 | at most 10000 times
            2026-02-01 | 2026-01-01 | Swap them
            2027-05-01 | 2027-05-05 | send a run with that time
            01/05/2026 | 2026-06-01 | Write a date
            """)
    void aRangeThatCannotBeMeantIsRefused(String from, String to, String message) {
        apply("'cron': '* * * * * *'");

        assertThat(refusal("{'type': 'backfill', 'template': 't', 'from': '" + from + "', 'to': '" + to + "'}"))
                .contains(message);
    }
}
