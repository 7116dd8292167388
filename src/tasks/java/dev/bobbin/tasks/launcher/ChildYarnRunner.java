package dev.bobbin.tasks.launcher;

import dev.bobbin.tasks.attempt.Applications;
import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.ClientCache;
import org.apache.hadoop.mapred.ClientServiceDelegate;
import org.apache.hadoop.mapred.ResourceMgrDelegate;
import org.apache.hadoop.mapred.YARNRunner;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.v2.api.MRClientProtocol;
import org.apache.hadoop.mapreduce.v2.jobhistory.JHAdminConfig;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's YARN client inside a driver. It ties each job to the attempt, and answers for a finished one from YARN and
 * the job's history file, where Hadoop's own would need a history server or call every job a success.
 */
final class ChildYarnRunner extends YARNRunner {
    private static final Set<String> OWN_JOBS = ConcurrentHashMap.newKeySet();
    /** As the launcher wrote it, whatever the driver has done to its own copy. */
    private static final Configuration SITE = new YarnConfiguration();

    private final Configuration jobConf;
    private final ResourceMgrDelegate yarn;
    private final Map<JobID, FinishedChild> finished = new ConcurrentHashMap<>();

    ChildYarnRunner(Configuration jobConf, ResourceMgrDelegate yarn) {
        super(jobConf, yarn, new Clients(jobConf, yarn));
        this.jobConf = jobConf;
        this.yarn = yarn;
    }

    /** Hadoop asks for the id just before it writes the job's files. */
    @Override
    public JobID getNewJobID() throws IOException, InterruptedException {
        DriverRunners.addArtifacts(jobConf, true);
        Set<String> tags = new LinkedHashSet<>(jobConf.getTrimmedStringCollection(MRJobConfig.JOB_TAGS));
        tags.addAll(SITE.getTrimmedStringCollection(MRJobConfig.JOB_TAGS));
        jobConf.set(MRJobConfig.JOB_TAGS, String.join(",", tags));
        jobConf.set(
                JHAdminConfig.MR_HISTORY_INTERMEDIATE_DONE_DIR,
                SITE.get(JHAdminConfig.MR_HISTORY_INTERMEDIATE_DONE_DIR));
        tuning().tuneTasks(jobConf);
        JobID id = super.getNewJobID();
        OWN_JOBS.add(id.toString());
        return id;
    }

    @Override
    public ApplicationSubmissionContext createApplicationSubmissionContext(
            Configuration conf, String submitFolder, Credentials credentials) throws IOException {
        // Hadoop makes the master's command from this runner's configuration, which the driver may use for its next job
        // too.
        String before = jobConf.getRaw(MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS);
        ChildTuning tuning = tuning();
        tuning.tuneMaster(jobConf);
        try {
            ApplicationSubmissionContext submission =
                    super.createApplicationSubmissionContext(conf, submitFolder, credentials);
            tuning.useOwnMaster(submission.getAMContainerSpec());
            return submission;
        } finally {
            jobConf.set(MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, before == null ? "" : before);
        }
    }

    @Override
    public JobStatus submitJob(JobID id, String submitFolder, Credentials credentials)
            throws IOException, InterruptedException {
        JobStatus status = super.submitJob(id, submitFolder, credentials);
        Applications.noteChild(AttemptFolder.of(SITE), applicationOf(id).toString());
        return status;
    }

    @Override
    public JobStatus getJobStatus(JobID id) throws IOException, InterruptedException {
        return ask(id, () -> super.getJobStatus(id), FinishedChild::status);
    }

    @Override
    public Counters getJobCounters(JobID id) throws IOException, InterruptedException {
        return ask(id, () -> super.getJobCounters(id), FinishedChild::counters);
    }

    @Override
    public TaskReport[] getTaskReports(JobID id, TaskType type) throws IOException, InterruptedException {
        return ask(id, () -> super.getTaskReports(id, type), child -> child.taskReports(type));
    }

    @Override
    public TaskCompletionEvent[] getTaskCompletionEvents(JobID id, int from, int max)
            throws IOException, InterruptedException {
        return ask(id, () -> super.getTaskCompletionEvents(id, from, max), child -> new TaskCompletionEvent[0]);
    }

    /** It looks again afterwards, because a job that ends during the call gets a made-up answer. */
    private <T> T ask(JobID id, Question<T> running, Answer<T> ended) throws IOException, InterruptedException {
        FinishedChild child = ifFinished(id);
        if (child == null) {
            T answer = running.ask();
            child = ifFinished(id);
            if (child == null) {
                return answer;
            }
        }
        return ended.from(child);
    }

    private @Nullable FinishedChild ifFinished(JobID id) throws IOException {
        if (OWN_JOBS.contains(id.toString()) && !finished.containsKey(id)) {
            try {
                ApplicationReport report = yarn.getApplicationReport(applicationOf(id));
                if (report.getFinalApplicationStatus() != FinalApplicationStatus.UNDEFINED) {
                    finished.put(id, new FinishedChild(report, AttemptFolder.of(SITE)));
                }
            } catch (YarnException e) {
                throw new IOException(e);
            }
        }
        return finished.get(id);
    }

    private static ChildTuning tuning() throws IOException {
        return new ChildTuning(SITE, DriverFolder.current().spec().isSmall());
    }

    private static ApplicationId applicationOf(JobID id) {
        return TypeConverter.toYarn(id).getAppId();
    }

    private interface Question<T> {
        T ask() throws IOException, InterruptedException;
    }

    private interface Answer<T> {
        T from(FinishedChild child) throws IOException;
    }

    /** Never turns to a history server for the driver's own jobs: their history is not there yet. */
    private static final class Clients extends ClientCache {
        private final Configuration conf;
        private final ResourceMgrDelegate yarn;
        private final Map<JobID, ClientServiceDelegate> own = new HashMap<>();

        Clients(Configuration conf, ResourceMgrDelegate yarn) {
            super(conf, yarn);
            this.conf = conf;
            this.yarn = yarn;
        }

        /** Only asked for to fetch the server's token, which a driver that has no ticket is refused. */
        @Override
        protected synchronized @Nullable MRClientProtocol getInitializedHSProxy() {
            return null;
        }

        @Override
        public synchronized ClientServiceDelegate getClient(JobID id) {
            return OWN_JOBS.contains(id.toString())
                    ? own.computeIfAbsent(id, unused -> new ClientServiceDelegate(conf, yarn, id, null))
                    : super.getClient(id);
        }
    }
}
