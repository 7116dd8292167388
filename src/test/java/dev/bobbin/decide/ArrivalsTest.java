package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArrivalsTest extends DeciderCase {
    @Test
    void idsThatDifferInCaseAreTwoJobs() {
        submit("Daily");
        submit("daily");

        assertThat(job("Daily").attemptKey()).isNotEqualTo(job("daily").attemptKey());
    }

    @Test
    void aRepeatStartsNothingAndIsAnsweredUnderItsOwnHeaders() {
        submit("a");

        Decisions repeat = submit("a");

        assertThat(repeat.jobs()).isEmpty();
        assertThat(repeat.events())
                .singleElement()
                .extracting(Decisions.Event::headers)
                .isEqualTo(Map.of("correlation-id", "c1"));
    }

    @Test
    void anotherRequestUnderATakenIdIsRejectedAndLeavesTheJobAlone() {
        submit("a");
        JobState before = job("a");

        Decisions conflict = submit("a", request -> request.priority = 1);

        assertThat(rejection(conflict)).isEqualTo(ErrorCode.CONFLICT);
        assertThat(job("a")).isEqualTo(before);
    }

    @Test
    void aRestCallWithNoIdIsNeverDroppedSinceItMayHaveBeenAcknowledged() {
        restartWith(limits(1, 1));
        submit("running");
        submit("waiting");
        Command late = Requests.command(new Origin.Rest("1"), null, new Action.Submit(Requests.of(request -> {})), "c");
        assertThat(decide(List.of(), List.of(late)).jobs()).containsOnlyKeys(late.newJobId());
    }

    @Test
    void aFloodOfBadRecordsIsNotRememberedWhole() {
        Action bad = Requests.unreadable();
        List<Command> flood =
                Stream.generate(() -> kafka(null, bad)).limit(20_002).toList();
        decide(List.of(), flood);
        assertThat(pass(Duration.ZERO).forgotten())
                .containsExactly(flood.get(0).rejectionId(), flood.get(1).rejectionId());
        assertThat(decide(List.of(), flood).results()).isEmpty();
    }

    @Test
    void aCancelThatOvertakesItsJobKillsItBeforeItStarts() {
        cancel("late");
        restartWith(limits);

        submit("late");

        assertThat(job("late").status()).isEqualTo(JobStatus.KILLED);
        assertThat(job("late").attempts()).isEmpty();
    }

    @Test
    void aCancelWhoseJobNeverComesIsRejected() {
        cancel("never");

        assertThat(rejection(pass(Duration.ofMinutes(10)))).isEqualTo(ErrorCode.JOB_NOT_FOUND);
    }

    @Test
    void aRecordOlderThanTheRetentionIsRejected() {
        Command old = kafka("a", new Action.Submit(Requests.of(request -> {})));
        now = now.plus(Duration.ofDays(8));

        assertThat(rejection(decide(List.of(), List.of(old)))).isEqualTo(ErrorCode.REQUEST_EXPIRED);
    }

    @Test
    void aNewRecordAtAnOldOffsetIsNotTakenForARedelivery() {
        submit("a");
        offset = 0;
        now = now.plusSeconds(1);

        submit("b");

        assertThat(runningIds()).containsExactly("a", "b");
    }

    @Test
    void aFullBacklogTurnsAwayOnlyNewRestJobs() {
        restartWith(limits(1, 1));
        submit("running");
        submit("waiting");
        Action same = new Action.Submit(Requests.of(request -> {}));

        Decisions decisions = decide(
                List.of(),
                List.of(
                        Requests.command(new Origin.Rest("1"), "new", same, "c"),
                        Requests.command(new Origin.Rest("2"), "waiting", same, "c"),
                        Requests.command(new Origin.Rest("3"), null, new Action.Cancel(new JobId("waiting")), "c")));

        assertThat(decisions.verdicts())
                .extracting(verdict ->
                        verdict.error() == null ? null : verdict.error().code())
                .containsExactly(ErrorCode.TOO_MANY_JOBS, null, null);
        assertThat(decisions.results()).extracting(JobState::status).containsExactly(JobStatus.KILLED);
    }
}
