package dev.bobbin.engine.local;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.bobbin.cluster.yarn.CounterNames;
import dev.bobbin.engine.ChosenRunner;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.model.state.AttemptKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRConfig;
import org.jspecify.annotations.Nullable;

/** One job on a local runner of its own, which would otherwise remember every job for ever. */
final class LocalRun {
    private static final Duration STOP_WAIT = Duration.ofSeconds(5);

    private final AttemptKey attempt;
    private final Job job;
    private final Path workFolder;
    private final CountDownLatch submitted = new CountDownLatch(1);
    private final CompletableFuture<Thread> jobThread = new CompletableFuture<>();
    private volatile @Nullable LocalJobRunner runner;
    private volatile String exception = "";
    private boolean stopped;

    LocalRun(AttemptKey attempt, Job job, Path workFolder) {
        this.attempt = attempt;
        this.job = job;
        this.workFolder = workFolder;
    }

    AttemptKey attempt() {
        return attempt;
    }

    @SuppressWarnings("deprecation") // The other constructor copies the configuration, and would lose the gate.
    synchronized void start() throws IOException {
        if (runner != null || stopped) {
            return;
        }
        Configuration conf = job.getConfiguration();
        conf.set(MRConfig.LOCAL_DIR, workFolder.resolve("local").toString());
        conf.set(
                "mapreduce.jobtracker.staging.root.dir",
                workFolder.resolve("staging").toString());
        Files.createDirectories(workFolder);
        LocalJobRunner fresh = new LocalJobRunner(new GatedConf(conf));
        ChosenRunner.submit(job, fresh);
        runner = fresh;
        submitted.countDown();
    }

    RunStatus status() {
        LocalJobRunner started = runner;
        if (started == null) {
            return RunStatus.UNKNOWN;
        }
        // The thread is asked first: once it has ended, the status is final and the exception has been logged.
        boolean over = jobThread.isDone() && !jobThread.join().isAlive();
        JobStatus status = started.getJobStatus(job.getJobID());
        RunStatus.State end =
                status.getState() == JobStatus.State.SUCCEEDED ? RunStatus.State.SUCCEEDED : RunStatus.State.FAILED;
        double progress = job.getNumReduceTasks() == 0
                ? status.getMapProgress()
                : 0.9 * status.getMapProgress() + 0.1 * status.getReduceProgress();
        return new RunStatus(over ? end : RunStatus.State.RUNNING, progress, null, exception, "", List.of());
    }

    Map<String, Long> counters() {
        return CounterNames.flatten(requireNonNull(runner).getJobCounters(job.getJobID()));
    }

    /** The local runner reports a job's exception only to its log. */
    void noteLogged(String jobId, Throwable thrown) {
        JobID id = job.getJobID();
        if (id != null && id.toString().equals(jobId)) {
            // The runner wraps a task's exception in a bare one.
            boolean wrapped = thrown.getClass() == Exception.class && thrown.getCause() != null;
            exception = Throwables.getStackTraceAsString(wrapped ? requireNonNull(thrown.getCause()) : thrown);
        }
    }

    synchronized void stop() throws IOException {
        stopped = true;
        if (runner != null) {
            runner.killJob(job.getJobID());
            Uninterruptibles.joinUninterruptibly(jobThread.join(), STOP_WAIT);
        }
        if (Files.exists(workFolder)) {
            MoreFiles.deleteRecursively(workFolder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /**
     * The runner starts a job's thread before it gives the job its credentials. That thread's first act is to call
     * this method, so holding it here closes the race, and tells us the thread.
     */
    private final class GatedConf extends JobConf {
        GatedConf(Configuration conf) {
            super(conf);
        }

        @Override
        public boolean getUseNewMapper() {
            jobThread.complete(Thread.currentThread());
            Uninterruptibles.awaitUninterruptibly(submitted);
            return ((JobConf) job.getConfiguration()).getUseNewMapper();
        }
    }
}
