package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.decide.schedules.Schedules;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.RecordKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulesTest extends ScheduleCase {
    @Test
    void aRunHasItsIdItsNameAndItsTimeInTheSchedulesZone() {
        apply("'cron': '30 2 * * *', 'timeZone': 'Asia/Shanghai'");
        runUntil("2027-01-01T18:30:00Z");

        JsonNode run = result("t.20270101T183000Z");
        assertThat(Stream.of("name", "template", "nominalTime", "startTime", "submittedBy")
                        .map(field -> run.get(field).asText()))
                .containsExactly("t", "t", "2027-01-01T18:30:00Z", "2027-01-01T18:30:00Z", "t");
        assertThat(run.at("/request/args/0").asText()).isEqualTo("2027-01-02T02:30:00+08:00");
    }

    @Test
    void anIdleScheduleWritesNothing() {
        apply("'cron': '@daily'");

        assertThat(pass(Duration.ofSeconds(20)).isEmpty()).isTrue();
        assertThat(decider.nextAlarm()).contains(Instant.parse("2027-01-02T00:00:00Z"));
    }

    @Test
    void aBatchThatNeverCommittedIsDecidedAgainAndOneThatDidIsNot() {
        apply("'cron': '@hourly', 'catchUp': 'none'");
        runUntil("2027-01-01T00:59:59Z");
        assertThat(decider.decide(List.of(), Collections.emptyIterator(), now.plusSeconds(1))
                        .jobs())
                .hasSize(1);

        takeOverAt("2027-01-01T01:00:08Z");
        succeedAll();
        // This successor's clock is behind.
        takeOverAt("2027-01-01T00:59:50Z");
        runUntil("2027-01-01T01:30:00Z");

        assertThat(runs()).containsExactly("01T01:00");
    }

    @Test
    void fourThousandSchedulesThatAreDueInOneSecondEachFireOnceThroughATakeover() {
        limits = limits(20, 3_000);
        takeOver();
        for (int number = 0; number < 4_000; number++) {
            answer("{'type': 'template', 'name': 't" + number
                    + "', 'schedule': {'cron': '@daily'}, 'request': {'type': 'tool'}}");
        }
        now = Instant.parse("2027-01-02T00:00:00Z");
        Decisions first = decider.decide(List.of(), Collections.emptyIterator(), now);
        ledger.commit(first, 0, decider.nextSequence());
        takeOver();
        assertThat(activeIds()).as("the backlog is full").hasSizeBetween(3_000, 3_020);

        succeedAll();
        pass(Duration.ofSeconds(1));
        succeedAll();

        assertThat(ended())
                .hasSize(4_000)
                .doesNotHaveDuplicates()
                .allMatch(end -> end.endsWith(".20270102T000000Z=SUCCEEDED"));
    }

    @Test
    void anEditLooksOnlyForwards() {
        takeOverAt("2027-01-07T22:00:00Z");
        apply("'cron': '30 11 * * FRI'");
        runUntil("2027-01-07T23:00:00Z");

        assertThat(apply("'cron': '0 11 * * FRI'").get("version").asInt()).isEqualTo(2);
        assertThat(runs()).isEmpty();
        runUntil("2027-01-08T12:00:00Z");
        assertThat(runs()).containsExactly("08T11:00");
    }

    @Test
    void aTemplateThatIsSentAgainOrEditedAtItsTimeLosesNoRun() {
        apply("'cron': '@hourly'");
        runUntil("2027-01-01T00:59:59Z");
        JsonNode again = apply("'overlap': 'queue', 'cron': ' @hourly'");
        assertThat(List.of(again.get("version").asInt(), again.get("changed").asBoolean()))
                .containsExactly(1, false);

        now = now.plusSeconds(1);
        apply("'cron': '@daily'");

        assertThat(runs()).containsExactly("01T01:00");
        assertThat(skips()).isEmpty();
    }

    @Test
    void aPauseGetsNoRunsAndIsRecorded() {
        apply("'cron': '@hourly'");
        assertThat(answer("{'type': 'pause', 'template': 't', 'reason': 'move'}")
                        .at("/pause/by")
                        .asText())
                .isEqualTo("ann");
        runUntil("2027-01-01T01:30:00Z");
        assertThat(apply("'cron': '@hourly'", "{'type': 'count'}").get("paused").asBoolean())
                .isTrue();
        takeOverAt("2027-01-01T03:30:00Z");
        answer("{'type': 'resume', 'template': 't'}");
        runUntil("2027-01-01T04:00:00Z");

        assertThat(runs()).containsExactly("01T04:00");
        assertThat(skips()).containsExactly("01T01:00..01T03:00 3 paused");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            queue   | 01T01:00 01T02:00 01T03:00 | 1 | ''
            allow   | 01T01:00 01T02:00 01T03:00 | 3 | ''
            skip    | 01T01:00                   | 1 | 01T02:00..01T03:00 2 overlap
            replace | 01T01:00 01T02:00 01T03:00 | 1 | ''
            """)
    void overlapSaysWhatATimeDoesWhileThePreviousRunGoesOn(String overlap, String runs, int running, String skips) {
        apply("'cron': '@hourly', 'overlap': '" + overlap + "'");
        runUntil("2027-01-01T03:00:00Z");

        assertThat(String.join(" ", runs())).isEqualTo(runs);
        assertThat(runningIds()).hasSize(running);
        assertThat(String.join(" ", skips())).isEqualTo(skips);
        assertThat(ended())
                .hasSize(overlap.equals("replace") ? 2 : 0)
                .hasSize(ledger.view()
                        .find(RecordKind.SCHEDULE, "t")
                        .orElseThrow()
                        .failuresInARow());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'catchUp': 'all'                         | 01T01:00 01T02:00 01T03:00 | ""
            'catchUp': 'latest'                      | 01T03:00                   | 01T01:00..01T02:00 2 outage
            'catchUp': 'none'                        | ""                         | 01T01:00..01T03:00 3 outage
            'catchUpWindow': '2h'                    | 01T02:00 01T03:00          | 01T01:00..01T01:00 1 too_old
            'overlap': 'replace'                     | 01T03:00                   | 01T01:00..01T02:00 2 replaced
            'start': '2027-01-01T02:00', 'end': '2027-01-01 02:30' | 01T02:00     | ""
            """)
    void catchUpSaysWhichOfAnOutagesTimesRun(String fields, String runs, String skips) {
        apply("'cron': '@hourly', " + fields);
        takeOverAt("2027-01-01T03:30:00Z");

        assertThat(String.join(" ", runs())).isEqualTo(runs);
        assertThat(String.join(" ", skips())).isEqualTo(skips);
    }

    @Test
    void aYearOfMissedMinutesIsACursor() {
        apply("'cron': '* * * * *'");
        takeOverAt("2028-01-01T00:00:00Z");

        assertThat(activeIds()).hasSize(Schedules.MAX_QUEUED).startsWith("t.20271225T000000Z");
        assertThat(skips()).containsExactly("01T00:01..24T23:59 null too_old");
        succeed("t.20271225T000000Z");
        assertThat(activeIds()).hasSize(Schedules.MAX_QUEUED).endsWith("t.20271225T001000Z");
    }

    @Test
    void aScheduleWaitsWhileItsTenantsTopicRefusesTooManyResults() {
        apply("'cron': '@hourly'");
        ledger.heldLetters = 20_000;
        runUntil("2027-01-01T01:00:30Z");
        assertThat(runs()).isEmpty();

        ledger.heldLetters = 0;
        pass(Duration.ofSeconds(1));
        assertThat(runs()).containsExactly("01T01:00");
    }

    @Test
    void aScheduleCanPauseItselfAfterFailuresInARow() {
        apply("'cron': '@hourly', 'pauseAfterFailures': 2");
        for (int hour = 1; hour <= 4; hour++) {
            runUntil("2027-01-01T0" + hour + ":00:00Z");
            if (hour == 2) {
                succeedAll();
            } else {
                conclude(working().get(0), PERMANENT);
            }
        }
        runUntil("2027-01-01T06:00:00Z");

        assertThat(runs()).hasSize(4);
        assertThat(ledger.view()
                        .find(RecordKind.SCHEDULE, "t")
                        .orElseThrow()
                        .pause()
                        .reason())
                .isEqualTo("2 runs in a row failed, last t.20270101T040000Z");
        assertThat(answer("{'type': 'resume', 'template': 't'}")
                        .get("failuresInARow")
                        .asInt())
                .isZero();
    }

    @Test
    void aRunIsCheckedAgainstTheGrantsOfItsMoment() {
        apply("'cron': '@hourly'", "{'type': 'count', 'outputPath': '/out'}");
        accept("{'type': 'tool', 'requestId': 'next', 'after': ['t.20270101T010000Z']}");
        admission = ToyTypes.admission("/elsewhere");
        takeOverAt("2027-01-01T01:00:00Z");

        assertThat(ended()).containsExactly("t.20270101T010000Z=REJECTED", "next=FAILED");
        assertThat(job("t.20270101T010000Z").error().code()).isEqualTo(ErrorCode.FORBIDDEN);
        assertThat(refusal("{'type': 'run', 'template': 't'}")).startsWith("FORBIDDEN");
    }

    @Test
    void aDeletedTemplateLeavesNoRecordAndItsRunGoesOn() {
        apply("'cron': '@hourly', 'overlap': 'skip'");
        runUntil("2027-01-01T02:00:00Z");
        answer("{'type': 'delete-template', 'template': 't'}");
        succeedAll();
        runUntil("2027-01-01T04:00:00Z");

        assertThat(ended()).containsExactly("t.20270101T010000Z=SUCCEEDED");
        assertThat(ledger.reopen().snapshot().records()).isEmpty();
        assertThat(refusal("{'type': 'run', 'template': 't'}")).startsWith("TEMPLATE_NOT_FOUND");
    }

    @Test
    void overKafkaAChangeEndsInAResultAndNeedsAnEditorsTopic() {
        String first = "{'type': 'template', 'requestId': 'v1', 'name': 't', 'request': {'type': 'tool'}}";
        assertThat(rejection(produce("requests", first))).isEqualTo(ErrorCode.FORBIDDEN);
        produce("editors", first);
        produce("editors", "{'type': 'template', 'name': 't', 'request': {'type': 'count'}}");
        produce("editors", first);
        produce("requests", "{'type': 'run', 'template': 't', 'requestId': 'r'}");

        assertThat(result("v1").at("/answer/version").asInt()).isEqualTo(1);
        assertThat(result("r").get("templateVersion").asInt()).isEqualTo(2);
    }

    @Test
    void aRunIsRepeatedByItsOwnFieldsWhateverTheTemplateHasBecome() {
        String run = "{'type': 'run', 'template': 't', 'requestId': 'r', 'time': '2026-05-20T02:30:00+08:00'}";
        apply("'cron': '@yearly'");
        accept(run);
        apply("'cron': '@yearly'", "{'type': 'count'}");

        assertThat(rest(run).repeat()).isTrue();
        assertThat(refusal(run.replace("05-20", "05-21"))).startsWith("CONFLICT");
        assertThat(result("r").get("nominalTime").asText()).isEqualTo("2026-05-19T18:30:00Z");
    }
}
