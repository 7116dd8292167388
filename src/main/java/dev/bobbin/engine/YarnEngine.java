package dev.bobbin.engine;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.hadoop.Hadoop;
import dev.bobbin.hadoop.TaskLibrary;
import dev.bobbin.job.AttemptKey;
import dev.bobbin.job.Conclusion;
import dev.bobbin.job.ErrorCode;
import dev.bobbin.job.Failure;
import dev.bobbin.job.JobError;
import dev.bobbin.job.JobException;
import dev.bobbin.job.Launch;
import dev.bobbin.job.Outcome;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Runs each attempt as one YARN application. It keeps nothing in memory, so any replica can carry on. */
public final class YarnEngine implements Engine {
    private static final String ATTEMPT_TAG = "bobbin-attempt-";
    private static final Set<YarnApplicationState> ACTIVE = EnumSet.complementOf(
            EnumSet.of(YarnApplicationState.FINISHED, YarnApplicationState.FAILED, YarnApplicationState.KILLED));

    private final Hadoop hadoop;
    private final ResourceManager yarn;
    private final TaskJars jars;
    private final String installationTag;
    private final Duration pollInterval;

    public YarnEngine(Hadoop hadoop, ResourceManager yarn, TaskJars jars, String installation, Duration pollInterval) {
        this.hadoop = hadoop;
        this.yarn = yarn;
        this.jars = jars;
        this.installationTag = "bobbin-" + installation;
        this.pollInterval = pollInterval;
    }

    @Override
    public Configuration newConfiguration() {
        Configuration conf = hadoop.confForCluster();
        conf.set(MRConfig.FRAMEWORK_NAME, MRConfig.YARN_FRAMEWORK_NAME);
        return conf;
    }

    @Override
    public Optional<String> stage(Job job, Plan.Run plan, AttemptContext attempt) throws IOException {
        Configuration conf = job.getConfiguration();
        conf.set(MRJobConfig.QUEUE_NAME, attempt.job().request().queue());
        List<String> tags = new ArrayList<>(conf.getTrimmedStringCollection(MRJobConfig.JOB_TAGS));
        tags.addAll(List.of(installationTag, ATTEMPT_TAG + attempt.job().attemptKey()));
        conf.set(MRJobConfig.JOB_TAGS, String.join(",", tags));
        History.directTo(attempt.folder(), conf);
        MasterTuning.apply(conf, plan.shortLived());
        Set<TaskLibrary> libraries = EnumSet.of(TaskLibrary.TASKS);
        libraries.addAll(plan.libraries());
        for (TaskLibrary library : libraries) {
            job.addFileToClassPath(jars.upload(library));
        }
        ApplicationId id = yarn.reserveId();
        ChosenRunner.submit(job, new StagingRunner(conf, yarn, id, attempt.folder()));
        return Optional.of(id.toString());
    }

    /** The ResourceManager ignores a second submission of an id for as long as it remembers the first. */
    @Override
    public void submit(Launch launch) throws IOException {
        ApplicationId id = idOf(launch);
        if (yarn.find(id).isPresent()) {
            return;
        }
        AttemptFolder folder = folderOf(launch);
        Optional<ApplicationSubmissionContext> submission = StagingRunner.savedSubmission(folder);
        boolean restarted = yarn.reserveId().getClusterTimestamp() != id.getClusterTimestamp();
        if (submission.isEmpty() || restarted || History.read(folder).isPresent()) {
            // It was cancelled, or it may have run and been forgotten.
            return;
        }
        try {
            yarn.call(client -> client.submitApplication(submission.get()));
        } catch (IOException e) {
            if (yarn.find(id).isPresent()) {
                return;
            }
            if (e.getCause() instanceof YarnException && !Outages.explain(e)) {
                throw new JobException(
                        ErrorCode.SUBMISSION_FAILED,
                        "YARN refused the job: "
                                + String.valueOf(e.getMessage())
                                        .lines()
                                        .findFirst()
                                        .orElse("")
                                + ". Check the request's queue, and the container sizes in its conf.",
                        e);
            }
            throw e;
        }
    }

    /** One call for all active applications, and one for each that has just left them. */
    @Override
    public Map<AttemptKey, RunStatus> poll(Map<AttemptKey, Launch> watched, Predicate<AttemptKey> hasEnded)
            throws IOException {
        Map<String, ApplicationReport> active = new HashMap<>();
        for (ApplicationReport report :
                yarn.call(client -> client.getApplications(null, EnumSet.copyOf(ACTIVE), Set.of(installationTag)))) {
            active.put(report.getApplicationId().toString(), report);
            if (report.getFinalApplicationStatus() == FinalApplicationStatus.UNDEFINED
                    && attemptOf(report).filter(hasEnded).isPresent()) {
                yarn.kill(report.getApplicationId(), "Its attempt in Bobbin has ended.");
            }
        }
        Map<AttemptKey, RunStatus> statuses = new HashMap<>();
        for (Map.Entry<AttemptKey, Launch> run : watched.entrySet()) {
            ApplicationReport listed = active.get(run.getValue().applicationId());
            Optional<ApplicationReport> report = listed == null ? yarn.find(idOf(run.getValue())) : Optional.of(listed);
            statuses.put(run.getKey(), report.map(YarnEngine::statusOf).orElse(RunStatus.UNKNOWN));
        }
        return statuses;
    }

    /** YARN's final status is the verdict. Only where YARN has forgotten does the master's history stand in. */
    @Override
    public Conclusion conclude(Launch launch, RunStatus end, AttemptContext attempt) throws IOException {
        if (end.state() == RunStatus.State.KILLED) {
            return Conclusion.failed(Failure.permanent(new JobError(
                    ErrorCode.CANCELLED,
                    "The application was killed in YARN: " + end.diagnostics().strip()
                            + " Rerun the job to start it again.")));
        }
        Optional<History> history = History.read(attempt.folder());
        if (end.state() != RunStatus.State.FAILED
                && history.filter(History::succeeded).isPresent()) {
            return Conclusion.succeeded(Outcome.ofCounters(history.get().counters()));
        }
        if (end.state() == RunStatus.State.FAILED || history.isPresent()) {
            return Conclusion.failed(Diagnosis.of(
                    attempt.folder(), history.map(History::taskError).orElse(""), end.diagnostics()));
        }
        stop(launch);
        JobError unknown = new JobError(
                ErrorCode.OUTCOME_UNKNOWN,
                "YARN has no record of how " + launch.applicationId()
                        + " ended, most likely because the ResourceManager"
                        + " restarted. Check the job's output, then rerun it with \"force\": true.");
        boolean onlyOnce = attempt.job().request().maxAttempts() == 1;
        return Conclusion.failed(
                new Failure(unknown, onlyOnce ? Failure.Kind.PERMANENT : Failure.Kind.INTERRUPTED, ""));
    }

    /** Kafka does not fence YARN: without its staging folder, an old leader's late submission cannot run. */
    @Override
    public void stop(Launch launch) throws IOException {
        String reason = "Stopped by Bobbin.";
        yarn.kill(idOf(launch), reason);
        AttemptFolder folder = folderOf(launch);
        folder.fileSystem().delete(folder.resolve(StagingRunner.STAGING), true);
        yarn.kill(idOf(launch), reason);
    }

    @Override
    public Duration pollInterval() {
        return pollInterval;
    }

    @Override
    public void close() {}

    private AttemptFolder folderOf(Launch launch) throws IOException {
        return new AttemptFolder(new Path(URI.create(launch.folder())), hadoop.conf());
    }

    private static ApplicationId idOf(Launch launch) {
        return ApplicationId.fromString(launch.applicationId());
    }

    private static Optional<AttemptKey> attemptOf(ApplicationReport report) {
        return report.getApplicationTags().stream()
                .filter(tag -> tag.startsWith(ATTEMPT_TAG))
                .flatMap(tag -> AttemptKey.startOf(tag.substring(ATTEMPT_TAG.length())).stream())
                .findFirst();
    }

    private static RunStatus statusOf(ApplicationReport report) {
        String diagnostics = requireNonNullElse(report.getDiagnostics(), "");
        // A master that is shut down with its node also says KILLED, though nobody meant it.
        boolean onPurpose =
                report.getYarnApplicationState() != YarnApplicationState.FINISHED || diagnostics.contains("Kill job");
        RunStatus.State state =
                switch (report.getFinalApplicationStatus()) {
                    case UNDEFINED -> RunStatus.State.RUNNING;
                    case SUCCEEDED -> RunStatus.State.SUCCEEDED;
                    case KILLED -> onPurpose ? RunStatus.State.KILLED : RunStatus.State.FAILED;
                    case FAILED, ENDED -> RunStatus.State.FAILED;
                };
        String url = report.getTrackingUrl();
        return new RunStatus(
                state, report.getProgress(), url != null && url.startsWith("http") ? url : null, diagnostics);
    }
}
