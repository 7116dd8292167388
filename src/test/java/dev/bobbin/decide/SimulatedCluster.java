package dev.bobbin.decide;

import dev.bobbin.engine.RunStatus;
import dev.bobbin.engine.yarn.FakeFiles;
import dev.bobbin.engine.yarn.FakeYarn;
import dev.bobbin.engine.yarn.History;
import dev.bobbin.engine.yarn.YarnApplication;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Outcome;
import java.io.IOException;
import java.net.ConnectException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** The real logic of submitting, stopping and concluding, over a YARN that restarts and forgets what has finished. */
final class SimulatedCluster {
    private final FakeYarn yarn = new FakeYarn();

    /** The applications that ever started, by attempt. */
    final Map<AttemptKey, List<String>> started = yarn.started;

    final Set<AttemptKey> published = new HashSet<>();

    private final Random random;
    private final Map<AttemptKey, Boolean> publishingIsRefused = new HashMap<>();

    SimulatedCluster(Random random) {
        this.random = random;
    }

    /** Does the work of a job's phase, as of whenever that state was read. Empty while there is nothing to report. */
    Optional<Observation> work(JobState job) {
        try {
            return Optional.ofNullable(
                    switch (job.phase()) {
                        case STAGING -> stage(job);
                        case SUBMITTING -> submit(job);
                        case RUNNING -> watch(job);
                        case PUBLISHING -> publish(job);
                        case STOPPING -> {
                            application(job).stop();
                            yield new Observation.Stopped(job.attemptKey(), List.of(), "", 0);
                        }
                        case ENDED -> throw new IllegalArgumentException("Nothing to do for " + job);
                    });
        } catch (IOException e) {
            // The step will be tried again.
            return Optional.empty();
        }
    }

    void finishSome() {
        for (String id : yarn.running()) {
            if (random.nextBoolean()) {
                yarn.finish(id, random.nextInt(3) != 0);
            }
        }
    }

    void forgetFinished() {
        yarn.forgetFinished();
    }

    void restart() {
        yarn.restart();
    }

    List<AttemptKey> running() {
        return yarn.running().stream().map(yarn::attemptOf).toList();
    }

    boolean succeeded(AttemptKey attempt) {
        return started.getOrDefault(attempt, List.of()).stream()
                .anyMatch(id ->
                        yarn.filesOf(id).history(id).filter(History::succeeded).isPresent());
    }

    private Observation stage(JobState job) {
        if (random.nextInt(10) == 0) {
            return failed(job, ErrorCode.INPUT_NOT_FOUND);
        }
        String id = yarn.stage(job.attemptKey(), new FakeFiles());
        return new Observation.Staged(job.attemptKey(), new Launch("folder", Launch.Runner.YARN, id, Map.of()));
    }

    private Observation submit(JobState job) throws IOException {
        yarn.refusal = random.nextInt(10) == 0 ? new ConnectException("Connection refused") : null;
        yarn.losesAnswer = random.nextInt(10) == 0;
        application(job).submit();
        return new Observation.Submitted(job.attemptKey());
    }

    private Observation watch(JobState job) throws IOException {
        YarnApplication application = application(job);
        RunStatus status = yarn.find(application.id()).orElse(RunStatus.UNKNOWN);
        if (status.state() != RunStatus.State.RUNNING) {
            return new Observation.Concluded(job.attemptKey(), job.phase(), application.conclude(status));
        }
        return random.nextBoolean()
                ? null
                : new Observation.Progressed(job.attemptKey(), random.nextDouble(), null, Outcome.NONE);
    }

    /** A refusal is the same for every replica that tries; any other fault passes. */
    private Observation publish(JobState job) throws IOException {
        if (random.nextInt(4) == 0) {
            throw new IOException("Status Code: 503");
        }
        if (publishingIsRefused.computeIfAbsent(job.attemptKey(), unused -> random.nextInt(10) == 0)) {
            return failed(job, ErrorCode.OUTPUT_EXISTS);
        }
        published.add(job.attemptKey());
        return new Observation.Concluded(job.attemptKey(), job.phase(), Conclusion.succeeded(Outcome.NONE));
    }

    private YarnApplication application(JobState job) {
        String id = job.attempt().launch().handle();
        return new YarnApplication(id, job, yarn, yarn.filesOf(id));
    }

    private static Observation failed(JobState job, ErrorCode code) {
        return new Observation.Concluded(
                job.attemptKey(), job.phase(), Conclusion.failed(Failure.permanent(new JobError(code, "simulated"))));
    }
}
