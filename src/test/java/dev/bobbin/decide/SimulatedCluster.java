package dev.bobbin.decide;

import dev.bobbin.engine.RunStatus;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.state.Attempt.Phase;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** YARN and the file system, driven the way the engine drives them. YARN restarts, and forgets what has finished. */
final class SimulatedCluster {
    private record Application(AttemptKey attempt, int epoch) {}

    /** The applications that ever started, by attempt. */
    final Map<AttemptKey, List<String>> started = new HashMap<>();

    final Set<AttemptKey> published = new HashSet<>();

    private final Random random;
    private final Map<String, Application> reserved = new HashMap<>();
    private final Set<String> staged = new HashSet<>();
    private final Map<String, RunStatus.State> remembered = new TreeMap<>();
    private final Map<String, RunStatus.State> histories = new HashMap<>();
    private int epoch;

    SimulatedCluster(Random random) {
        this.random = random;
    }

    /** Does the work of a job's phase, as of whenever that state was read. Empty while there is nothing to report. */
    Optional<Observation> work(JobState job) {
        AttemptKey attempt = job.attemptKey();
        String id =
                job.attempt().launch() == null ? null : job.attempt().launch().applicationId();
        return Optional.ofNullable(
                switch (job.phase()) {
                    case STAGING -> stage(attempt);
                    case SUBMITTING -> submit(attempt, id);
                    case RUNNING -> watch(job, id);
                    case PUBLISHING -> {
                        published.add(attempt);
                        yield new Observation.Concluded(attempt, Phase.PUBLISHING, Conclusion.succeeded(Outcome.NONE));
                    }
                    case STOPPING -> {
                        staged.remove(id);
                        remembered.replace(id, RunStatus.State.RUNNING, RunStatus.State.KILLED);
                        yield new Observation.Stopped(attempt, List.of(), "");
                    }
                    case ENDED -> throw new IllegalArgumentException("Nothing to do for " + job);
                });
    }

    void finishSome() {
        remembered.replaceAll((id, state) -> {
            if (state != RunStatus.State.RUNNING || random.nextBoolean()) {
                return state;
            }
            RunStatus.State end = random.nextInt(3) == 0 ? RunStatus.State.FAILED : RunStatus.State.SUCCEEDED;
            histories.put(id, end);
            return end;
        });
    }

    void forgetFinished() {
        remembered.values().removeIf(state -> state != RunStatus.State.RUNNING);
    }

    void restart() {
        epoch++;
        remembered.clear();
    }

    List<AttemptKey> running() {
        return remembered.entrySet().stream()
                .filter(application -> application.getValue() == RunStatus.State.RUNNING)
                .map(application -> reserved.get(application.getKey()).attempt())
                .toList();
    }

    boolean succeeded(AttemptKey attempt) {
        return started.getOrDefault(attempt, List.of()).stream()
                .anyMatch(id -> histories.get(id) == RunStatus.State.SUCCEEDED);
    }

    private Observation stage(AttemptKey attempt) {
        if (random.nextInt(10) == 0) {
            return failed(attempt, Phase.STAGING, ErrorCode.INPUT_NOT_FOUND, Failure.Kind.PERMANENT);
        }
        String id = "application_" + epoch + "_" + reserved.size();
        reserved.put(id, new Application(attempt, epoch));
        staged.add(id);
        return new Observation.Staged(attempt, new Launch("folder", Launch.Runner.YARN, id, Map.of()));
    }

    private Observation submit(AttemptKey attempt, String id) {
        if (!remembered.containsKey(id)
                && staged.contains(id)
                && reserved.get(id).epoch() == epoch
                && !histories.containsKey(id)) {
            remembered.put(id, RunStatus.State.RUNNING);
            started.computeIfAbsent(attempt, unused -> new ArrayList<>()).add(id);
        }
        return new Observation.Submitted(attempt);
    }

    private Observation watch(JobState job, String id) {
        AttemptKey attempt = job.attemptKey();
        return switch (remembered.getOrDefault(id, histories.getOrDefault(id, RunStatus.State.UNKNOWN))) {
            case RUNNING ->
                random.nextBoolean()
                        ? null
                        : new Observation.Progressed(attempt, random.nextDouble(), null, Outcome.NONE);
            case SUCCEEDED -> new Observation.Concluded(attempt, Phase.RUNNING, Conclusion.succeeded(Outcome.NONE));
            case FAILED -> failed(attempt, Phase.RUNNING, ErrorCode.TASK_FAILED, Failure.Kind.PASSING);
            case KILLED -> failed(attempt, Phase.RUNNING, ErrorCode.CANCELLED, Failure.Kind.PERMANENT);
            case UNKNOWN -> {
                staged.remove(id);
                boolean once = job.request().maxAttempts() == 1;
                yield failed(
                        attempt,
                        Phase.RUNNING,
                        ErrorCode.OUTCOME_UNKNOWN,
                        once ? Failure.Kind.PERMANENT : Failure.Kind.INTERRUPTED);
            }
        };
    }

    private static Observation failed(AttemptKey attempt, Phase phase, ErrorCode code, Failure.Kind kind) {
        return new Observation.Concluded(
                attempt, phase, Conclusion.failed(new Failure(new JobError(code, "simulated"), kind, "")));
    }
}
