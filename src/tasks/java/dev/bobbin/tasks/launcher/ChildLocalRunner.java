package dev.bobbin.tasks.launcher;

import dev.bobbin.tasks.protocol.DriverReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.security.Credentials;

/** The local runner inside a driver. Nothing outside that JVM sees its jobs, so it reports them when the JVM exits. */
final class ChildLocalRunner extends LocalJobRunner {
    private static final Map<JobID, ChildLocalRunner> STARTED = new ConcurrentHashMap<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(ChildLocalRunner::report));
    }

    private final Configuration jobConf;

    ChildLocalRunner(Configuration jobConf) throws IOException {
        super(jobConf);
        this.jobConf = jobConf;
    }

    /** Hadoop asks for the id just before it writes the job's files. */
    @Override
    public synchronized JobID getNewJobID() {
        try {
            DriverRunners.addArtifacts(jobConf, false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return super.getNewJobID();
    }

    @Override
    public JobStatus submitJob(JobID id, String submitFolder, Credentials credentials) throws IOException {
        JobStatus status = super.submitJob(id, submitFolder, credentials);
        STARTED.put(id, this);
        return status;
    }

    private static void report() {
        List<String> failed = new ArrayList<>();
        Counters total = new Counters();
        STARTED.forEach((id, runner) -> {
            total.incrAllCounters(new Counters(runner.getJobCounters(id)));
            if (runner.getJobStatus(id).getState() != JobStatus.State.SUCCEEDED) {
                failed.add(id.toString());
            }
        });
        try {
            DriverFolder.current()
                    .addToReport(report -> report.putList(DriverReport.FAILED_JOBS, failed)
                            .put(DriverReport.COUNTERS, total.makeEscapedCompactString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
