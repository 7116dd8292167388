package dev.bobbin.bench;

import dev.bobbin.decide.Decider;
import dev.bobbin.decide.MemoryLedger;
import dev.bobbin.decide.Requests;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.result.JobExecutionResult;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one tick of progress costs the dispatcher: deciding it, writing its records and its event, and updating the view. */
final class ProgressTicks {
    private static final int TICKS = 900;
    private static final int ROUNDS = 40;
    private static final Limits LIMITS = new Limits(
            1,
            1,
            1L << 30,
            1L << 30,
            Duration.ofDays(7),
            Duration.ZERO,
            Duration.ZERO,
            Map.of(JobId.DEFAULT_TENANT, 1));

    private final MemoryLedger ledger = new MemoryLedger();
    private final Decider decider = ledger.restart(LIMITS, Instant.EPOCH);
    private final AttemptKey attempt = new AttemptKey(decider.nextSequence(), 1);
    private long eventBytes;

    private ProgressTicks(int requestBytes) {
        Action submit = new Action.Submit(Requests.of(request -> request.bytes = requestBytes));
        commit(List.of(), List.of(Requests.command(new Origin.Rest("call"), "job", submit, "c")));
        commit(
                List.of(new Observation.Staged(
                        attempt, new Launch("folder", Launch.Runner.YARN, "application_1_1", Map.of()))),
                List.of());
        commit(List.of(new Observation.Submitted(attempt)), List.of());
    }

    static void addTo(Report report) throws Exception {
        Map<Integer, List<Duration>> times = new TreeMap<>(Map.of(200, new ArrayList<>(), 250_000, new ArrayList<>()));
        Map<Integer, Long> bytes = new HashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (int size : times.keySet()) {
                ProgressTicks job = new ProgressTicks(size);
                long before = job.bytesWritten();
                times.get(size).add(Report.time(job::tick));
                bytes.put(size, (job.bytesWritten() - before) / TICKS);
            }
        }
        times.forEach((size, rounds) -> report.add(
                "A progress tick of a request of " + size + " bytes",
                Report.median(rounds.subList(ROUNDS / 2, ROUNDS)).toNanos() / TICKS / 1_000 + " µs",
                bytes.get(size) + " bytes written"));
    }

    private long bytesWritten() {
        return ledger.bytesWritten() + eventBytes;
    }

    private void tick() {
        for (int tick = 1; tick <= TICKS; tick++) {
            commit(List.of(new Observation.Progressed(attempt, (tick + 0.5) / 1_000, null, Outcome.NONE)), List.of());
        }
    }

    private void commit(List<Observation> observations, List<Command> commands) {
        Decisions decisions = decider.decide(observations, commands.iterator(), Instant.EPOCH);
        ledger.commit(decisions, 0, decider.nextSequence());
        decisions
                .events()
                .forEach(event -> eventBytes += Json.write(JobExecutionResult.of(event.job(), event.waits())).length);
    }
}
