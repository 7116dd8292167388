package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Naming;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Outcome;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What keeps one job, or one tenant, from taking the heap or the slots of all. */
class BoundsTest extends DeciderCase {
    @Test
    void aProgressTickCostsTheSameWhateverTheSizeOfTheRequest() {
        submit("small");
        submit("large", request -> request.bytes = 250_000);

        assertThat(bytesOfATick("large")).isEqualTo(bytesOfATick("small")).isLessThan(1_000);

        restartWith(limits);
        assertThat(job("large").progress()).isEqualTo(0.5);
    }

    private long bytesOfATick(String id) {
        advanceTo(id, Attempt.Phase.RUNNING);
        long before = ledger.bytesWritten();
        decide(List.of(new Observation.Progressed(job(id).attemptKey(), 0.5, null, Outcome.NONE)), List.of());
        return ledger.bytesWritten() - before;
    }

    @Test
    void aWaitingJobNamesWhoHoldsTheSlotOrTheClaimButNeverAnotherTenantsJob() {
        restartWith(limits(3, 100));
        submit("red~secret");
        submit("holder", request -> request.claim = new Claim("server", 2, 2));
        submit("claimant", request -> request.claim = new Claim("server", 1, 2));
        submit("plain");
        submit("late");

        assertThat(waitsOf(job("claimant"))).containsExactly("room on server (held by holder)");
        assertThat(waitsOf(job("late"))).containsExactly("a free slot (held by holder, plain, 1 other job)");
    }

    @Test
    void aJobThatCannotPublishGivesUpItsSlotAndCanBeAbandoned() {
        restartWith(limits(1, 100));
        submit("stuck");
        submit("next");
        submit("report", request -> request.after = List.of("stuck"));
        advanceTo("stuck", Attempt.Phase.PUBLISHING);

        decide(List.of(new Observation.Held(job("stuck").attemptKey(), Attempt.Phase.PUBLISHING, "HDFS")), List.of());
        assertThat(waitsOf(job("stuck"))).containsExactly("HDFS");
        assertThat(runningIds()).containsExactly("stuck", "next");

        assertThat(abandon("next").verdicts().get(0).error().code()).isEqualTo(ErrorCode.CONFLICT);
        abandon("stuck");
        assertThat(job("stuck").error().code()).isEqualTo(ErrorCode.OUTCOME_UNKNOWN);
        assertThat(job("report").error().code()).isEqualTo(ErrorCode.DEPENDENCY_FAILED);
    }

    private Decisions abandon(String id) {
        return decide(
                List.of(),
                List.of(Requests.command(new Origin.Rest("call"), null, new Action.Abandon(new JobId(id)), "c")));
    }

    @Test
    void aFullIndexRefusesNewJobsOfItsTenantUntilOldOnesAreForgotten() {
        restartWith(limits(20, 100, 1L << 30, 20_000));
        int remembered = 0;
        while (submit("job-" + remembered).results().isEmpty()) {
            succeed("job-" + remembered++);
        }

        assertThat(remembered).isBetween(20, 200);
        assertThat(submit("one-more").results().get(0).error().message()).contains("bobbin.max-remembered-size");
        assertThat(submit("job-0").events())
                .extracting(event -> event.job().status())
                .containsExactly(JobStatus.SUCCEEDED);
        assertThat(submit("red~other").results()).isEmpty();

        pass(Duration.ofDays(8));
        assertThat(submit("one-more").results()).isEmpty();
    }

    @Test
    void theJobThatAFullBacklogWaitsForGetsInOverRest() {
        restartWith(limits(1, 1));
        submit("count", request -> request.after = List.of("pull"));

        for (String id : List.of("other", "pull")) {
            Action submit = new Action.Submit(Requests.of(request -> {}));
            decide(List.of(), List.of(Requests.command(new Origin.Rest(id), id, submit, id)));
        }

        assertThat(ledger.view().jobs().active())
                .extracting(job -> job.id().value())
                .containsExactly("count", "pull");
    }

    @Test
    void aRerunOfMoreThanFitsIsRefusedWhole() {
        submit("pull");
        for (int i = 0; i < 30; i++) {
            submit("count-" + i, request -> {
                request.after = List.of("pull");
                request.bytes = 250_000;
            });
        }
        conclude("pull", PERMANENT);
        restartWith(limits(20, 100, 1 << 20, 1L << 30));

        assertThat(rejection(send("pull.2", new Action.Rerun(new JobId("pull"), true, false))))
                .isEqualTo(ErrorCode.TOO_MANY_JOBS);
        assertThat(ledger.view().jobs().active()).isEmpty();
    }

    @Test
    void aBatchEndsBeforeTheJobsThatItReadsBackFillTheHeap() {
        submit("large", request -> request.bytes = 250_000);
        succeed("large");
        Iterator<Command> repeats = Stream.generate(
                        () -> kafka("large", new Action.Submit(Requests.of(request -> request.bytes = 250_000))))
                .limit(100)
                .iterator();

        assertThat(decider.decide(List.of(), repeats, now).events()).hasSizeBetween(1, 20);
        assertThat(repeats).hasNext();
    }

    @Test
    void aJobAnswersItsRepeatThoughTheRequestWouldNowBeForbidden() {
        submit("a");
        JobError forbidden = new JobError(ErrorCode.FORBIDDEN, "no longer granted");

        Decisions repeat = send(
                "a",
                new Action.Reject(forbidden, Naming.NONE, job("a").request().asSent(), false));
        Decisions other = send("a", new Action.Reject(forbidden, Naming.NONE, JsonText.of(Map.of()), false));

        assertThat(repeat.events())
                .extracting(event -> event.job().id().value())
                .containsExactly("a");
        assertThat(rejection(other)).isEqualTo(ErrorCode.FORBIDDEN);
    }
}
