package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.decide.jobs.Replies;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.ReplyAddress;
import dev.bobbin.model.result.CancelReport;
import dev.bobbin.model.result.JobExecutionResult;
import dev.bobbin.model.state.Attempt.Phase;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Maintenance;
import dev.bobbin.model.state.RecordKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OperatingTest extends DeciderCase {
    private static final ReplyAddress ADDRESS = new ReplyAddress("replies", null);

    @Test
    void whoCancelledAJobOutlastsATakeoverAndAnAbandon() {
        by("ann", "a", new Action.Submit(Requests.of(request -> {})));
        advanceTo("a", Phase.RUNNING);
        by("bob", null, new Action.Cancel(new JobId("a")));
        ledger.reopen();
        restartWith(limits);

        assertThat(by("late", null, new Action.Cancel(new JobId("a"))).notes()).isEmpty();
        by("ops", null, new Action.Abandon(new JobId("a")));

        assertThat(JobExecutionResult.of(job("a"), List.of()))
                .extracting(
                        JobExecutionResult::submittedBy,
                        JobExecutionResult::cancelledBy,
                        JobExecutionResult::abandonedBy)
                .containsExactly("ann", "bob", "ops");
    }

    @Test
    void cancellingManyEndsEachAsCancelledAndStartsNoneOfThem() {
        restartWith(limits(1, 100));
        submit("reader", request -> request.after = List.of("spared"));
        submit("running");
        submit("next");
        submit("spared", request -> request.after = List.of("next"));
        submit("last", request -> request.after = List.of("running"));
        Predicate<JobState> which = job -> !job.id().value().equals("spared");

        Decisions dryRun = by("ann", null, new Action.CancelMany(which, true));
        assertThat(dryRun.jobs()).isEmpty();
        assertThat(dryRun.verdicts().get(0).answer().as(CancelReport.class).jobIds())
                .extracting(JobId::value)
                .containsExactly("reader", "running", "next", "last");

        by("ann", null, new Action.CancelMany(which, false));
        assertThat(List.of("reader", "running", "next", "last")).allMatch(id -> job(id).failedAs(ErrorCode.CANCELLED));
        assertThat(job("spared").failedAs(ErrorCode.DEPENDENCY_FAILED)).isTrue();
        assertThat(job("next").attempts()).isEmpty();
    }

    @Test
    void maintenanceHoldsNewJobsAndRetriesThroughATakeoverWhileAttemptsEnd() {
        submit("ending");
        submit("flaky");
        by("ops", null, new Action.SetMaintenance(true, "upgrade"));
        Instant paused = now;
        submit("new");
        succeed("ending");
        conclude("flaky", PASSING);
        pass(Duration.ofMinutes(10));
        ledger.reopen();
        restartWith(limits);
        by("other", null, new Action.SetMaintenance(true, null));

        assertThat(ledger.view().jobs().occupancy().maintenance())
                .isEqualTo(new Maintenance(true, "ops", paused, "upgrade"));
        assertThat(job("ending").status()).isEqualTo(JobStatus.SUCCEEDED);
        assertThat(job("flaky").attempts()).hasSize(1);
        assertThat(List.of("new", "flaky"))
                .allSatisfy(id -> assertThat(waitsOf(job(id))).contains("the end of maintenance (upgrade)"));

        by("ops", null, new Action.SetMaintenance(false, null));
        assertThat(runningIds()).containsExactly("flaky", "new");
        assertThat(job("flaky").attempts()).hasSize(2);
    }

    @Test
    void theLatestSendersOfAJobAndOfItsEarlyCancelEachGetOneReply() {
        Action submit = new Action.Submit(Requests.of(request -> {}));
        for (int i = 0; i <= Replies.MAX_OF_A_JOB; i++) {
            assertThat(withReply("a", submit).replies()).isEmpty();
        }
        ledger.reopen();
        restartWith(limits);

        assertThat(correlationIds(conclude("a", PERMANENT)))
                .isEqualTo(IntStream.rangeClosed(1, Replies.MAX_OF_A_JOB)
                        .mapToObj(i -> "c" + i)
                        .toList());
        assertThat(ledger.view().all(RecordKind.REPLIES)).isEmpty();

        long next = offset;
        withReply(null, new Action.Cancel(new JobId("b")));
        assertThat(correlationIds(withReply("b", submit))).containsExactly("c" + next, "c" + (next + 1));
    }

    @Test
    void aTenantsWaitingRepeatsAreBounded() {
        Action submit = new Action.Submit(Requests.of(request -> {}));
        for (int i = 0; i < 1_000; i++) {
            withReply("job-" + i % 100, submit);
        }

        assertThat(ledger.view().all(RecordKind.REPLIES).values().stream()
                        .mapToInt(awaited -> awaited.recipients().size())
                        .sum())
                .isEqualTo(100 + Replies.MAX_REPEATS_OF_A_TENANT);
    }

    private Decisions by(String sender, String id, Action action) {
        return decide(
                List.of(), List.of(Requests.command(new Origin.Rest("call" + offset++, sender), id, action, "c")));
    }

    private Decisions withReply(String id, Action action) {
        return decide(List.of(), List.of(Requests.replyingTo(ADDRESS, kafka(id, action))));
    }

    private static List<String> correlationIds(Decisions decisions) {
        return decisions.replies().stream()
                .map(reply -> reply.recipient().headers().get("correlation-id"))
                .toList();
    }
}
