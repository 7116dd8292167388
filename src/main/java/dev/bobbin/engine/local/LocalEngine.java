package dev.bobbin.engine.local;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.engine.Diagnosis;
import dev.bobbin.engine.Engine;
import dev.bobbin.engine.Poller;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.NeedsContainers;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.attempt.TaskFailure;
import dev.bobbin.threads.Daemons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs jobs on Hadoop's local runner, inside the service. They end with it, and a successor runs them again. */
public final class LocalEngine implements Engine<Work.MapReduce>, Poller {
    private static final Logger LOG = Logger.getLogger(LocalEngine.class);
    private static final java.util.logging.Logger RUNNER_LOG =
            java.util.logging.Logger.getLogger(LocalJobRunner.class.getName());
    private static final String PROCESS_FOLDER = "bobbin-";

    private final Path root;
    private final Map<String, LocalRun> runsByFolder = new ConcurrentHashMap<>();
    private final Handler exceptions = new ExceptionCatcher();
    // Stopping waits for the run's tasks, and a poll is for every tenant.
    private final Executor releases = Executors.newCachedThreadPool(Daemons.named("local-release"));
    private volatile boolean closed;

    public LocalEngine(Cluster cluster) {
        Path parent = Path.of(cluster.conf().getTrimmedStrings(MRConfig.LOCAL_DIR)[0]);
        this.root = parent.resolve(PROCESS_FOLDER + ProcessHandle.current().pid());
        deleteLeftovers(parent);
        RUNNER_LOG.addHandler(exceptions);
    }

    @Override
    public String stage(Work.MapReduce work, AttemptContext attempt) throws IOException {
        Job job = work.job();
        job.getConfiguration().set(MRJobConfig.MAPREDUCE_APPLICATION_FRAMEWORK_PATH, "");
        job.getConfiguration().setLong(MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL, 500);
        if (job.getNumReduceTasks() > 0 && UserGroupInformation.isSecurityEnabled()) {
            throw NeedsContainers.refusal(
                    ErrorCode.INVALID_REQUEST,
                    "With Kerberos, Hadoop's reducers need native code that the service lacks. Use the yarn engine, or leave out 'conf'.");
        }
        Files.createDirectories(root);
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
        Path workFolder = root.resolve(attempt.folder().path().getName());
        runsByFolder.put(
                attempt.folder().path().toUri().toString(),
                new LocalRun(attempt.job().attemptKey(), job, workFolder));
        return "";
    }

    @Override
    public void submit(Launch launch, AttemptContext attempt) throws IOException {
        LocalRun run = runsByFolder.get(launch.folder());
        if (run != null && !closed) {
            run.start();
        }
    }

    @Override
    public Map<AttemptKey, RunStatus> poll(Map<AttemptKey, Launch> watched, Predicate<AttemptKey> hasEnded) {
        runsByFolder.forEach((folder, run) -> {
            if (hasEnded.test(run.attempt()) && runsByFolder.remove(folder, run)) {
                releases.execute(() -> release(run));
            }
        });
        Map<AttemptKey, RunStatus> statuses = new HashMap<>();
        watched.forEach((attempt, launch) -> {
            LocalRun run = runsByFolder.get(launch.folder());
            statuses.put(attempt, run == null ? RunStatus.UNKNOWN : run.status());
        });
        return statuses;
    }

    @Override
    public Conclusion conclude(Launch launch, RunStatus end, AttemptContext attempt) throws IOException {
        LocalRun run = runsByFolder.get(launch.folder());
        if (run == null || end.state() == RunStatus.State.UNKNOWN) {
            return Conclusion.failed(Failure.interrupted(
                    "The service stopped while it was running the job. If that keeps happening, use engine 'yarn'."));
        }
        return end.state() == RunStatus.State.SUCCEEDED
                ? Conclusion.succeeded(Outcome.ofCounters(run.counters()))
                : Conclusion.failed(Diagnosis.ofRun(
                        TaskFailure.mostTelling(attempt.folder()),
                        end.diagnostics(),
                        "the local runner gave no reason"));
    }

    @Override
    public Outcome stop(Launch launch, AttemptContext attempt) {
        release(runsByFolder.remove(launch.folder()));
        return Outcome.NONE;
    }

    @Override
    public Duration pollInterval() {
        return Duration.ofMillis(5);
    }

    @Override
    public void close() {
        closed = true;
        runsByFolder.keySet().forEach(folder -> release(runsByFolder.remove(folder)));
        RUNNER_LOG.removeHandler(exceptions);
    }

    private void release(@Nullable LocalRun run) {
        if (run != null) {
            try {
                run.stop();
            } catch (IOException e) {
                LOG.warnf("Working files are left under %s until the next start: %s", root, e);
            }
        }
    }

    /** The working files of services that were killed, and of this one's earlier turns as the dispatcher. */
    private void deleteLeftovers(Path parent) {
        if (!Files.isDirectory(parent)) {
            return;
        }
        try (Stream<Path> folders = Files.list(parent)) {
            for (Path folder : folders.toList()) {
                String name = folder.getFileName().toString();
                if (name.matches(PROCESS_FOLDER + "\\d{1,18}")
                        && (folder.equals(root)
                                || ProcessHandle.of(Long.parseLong(name.substring(PROCESS_FOLDER.length())))
                                        .isEmpty())) {
                    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
                }
            }
        } catch (IOException e) {
            LOG.warnf("Could not delete old working files under %s: %s", parent, e);
        }
    }

    private final class ExceptionCatcher extends Handler {
        @Override
        public void publish(LogRecord record) {
            if (record.getThrown() != null) {
                runsByFolder.values().forEach(run -> run.noteLogged(record.getMessage(), record.getThrown()));
            }
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
