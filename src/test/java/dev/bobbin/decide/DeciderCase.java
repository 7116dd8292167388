package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.result.WaitSummary;
import dev.bobbin.model.state.Attempt.Phase;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A decider over a ledger in memory, with a clock that the test moves. */
abstract class DeciderCase {
    static final Failure PASSING =
            new Failure(new JobError(ErrorCode.TASK_FAILED, "node lost"), Failure.Kind.PASSING, "trace");
    static final Failure PERMANENT = Failure.permanent(new JobError(ErrorCode.INPUT_NOT_FOUND, "no input"));

    final MemoryLedger ledger = new MemoryLedger();
    Limits limits = limits(20, 1_000);
    Instant now = Instant.parse("2027-01-01T00:00:00Z");
    Decider decider = ledger.restart(limits, now);
    long offset;

    static Limits limits(int maxRunning, int maxWaiting) {
        return limits(maxRunning, maxWaiting, 1L << 40, 1L << 40);
    }

    static Limits limits(int maxRunning, int maxWaiting, long waitingBytes, long rememberedBytes) {
        return new Limits(
                maxRunning,
                maxWaiting,
                waitingBytes,
                rememberedBytes,
                Duration.ofDays(7),
                Duration.ofMinutes(10),
                Duration.ofSeconds(5),
                Map.of(JobId.DEFAULT_TENANT, maxRunning, "red", 2, "blue", 2));
    }

    void restartWith(Limits changed) {
        limits = changed;
        decider = ledger.restart(limits, now);
    }

    Decisions submit(String id) {
        return submit(id, request -> {});
    }

    Decisions submit(String id, Consumer<Requests> changes) {
        return send(id, new Action.Submit(Requests.of(changes)));
    }

    Decisions cancel(String id) {
        return send(null, new Action.Cancel(new JobId(id)));
    }

    Decisions send(String id, Action action) {
        return decide(List.of(), List.of(kafka(id, action)));
    }

    Command kafka(String id, Action action) {
        return Requests.command(
                new Origin.Kafka("requests", "t", 0, offset, now.toEpochMilli(), -1), id, action, "c" + offset++);
    }

    Decisions pass(Duration time) {
        now = now.plus(time);
        return decide(List.of(), List.of());
    }

    void advanceTo(String id, Phase phase) {
        AttemptKey attempt = job(id).attemptKey();
        List<Observation> path = List.of(
                new Observation.Staged(attempt, new Launch("folder", Launch.Runner.YARN, "application_1_1", Map.of())),
                new Observation.Submitted(attempt),
                new Observation.Concluded(attempt, Phase.RUNNING, Conclusion.succeeded(Outcome.NONE)));
        for (int step = 0; job(id).phase() != phase; step++) {
            decide(List.of(path.get(step)), List.of());
        }
    }

    void succeed(String id) {
        advanceTo(id, Phase.PUBLISHING);
        decide(
                List.of(new Observation.Concluded(
                        job(id).attemptKey(), Phase.PUBLISHING, Conclusion.succeeded(Outcome.NONE))),
                List.of());
    }

    Decisions conclude(String id, Failure failure) {
        advanceTo(id, Phase.RUNNING);
        return decide(
                List.of(new Observation.Concluded(job(id).attemptKey(), Phase.RUNNING, Conclusion.failed(failure))),
                List.of());
    }

    Decisions decide(List<Observation> observations, List<Command> commands) {
        Decisions decisions = decider.decide(observations, commands.iterator(), now);
        ledger.commit(decisions, 0, decider.nextSequence());
        return decisions;
    }

    JobState job(String id) {
        return ledger.view().jobs().find(new JobId(id)).orElseThrow();
    }

    List<String> waitsOf(JobState job) {
        return WaitSummary.textsOf(ledger.view().jobs().occupancy().waitsOf(job));
    }

    List<String> runningIds() {
        return ledger.view().jobs().active().stream()
                .filter(job -> job.status() == JobStatus.RUNNING)
                .map(job -> job.id().value())
                .toList();
    }

    static ErrorCode rejection(Decisions decisions) {
        assertThat(decisions.results()).extracting(JobState::status).containsExactly(JobStatus.REJECTED);
        assertThat(decisions.deadLetters()).hasSize(1);
        return decisions.results().get(0).error().code();
    }
}
