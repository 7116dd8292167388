package dev.bobbin.engine.yarn;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.cluster.yarn.TaskJars;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.engine.ChosenRunner;
import dev.bobbin.engine.Engine;
import dev.bobbin.engine.Outages;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Launch;
import dev.bobbin.tasks.attempt.Applications;
import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jboss.logging.Logger;

/**
 * Runs each attempt as one YARN application, and follows those that it starts by their tags. It keeps nothing in
 * memory, so any replica can carry on.
 */
public final class YarnEngine implements Engine {
    private static final String STOPPED = "Its attempt in Bobbin has ended.";

    private final Hadoop hadoop;
    private final ResourceManager yarn;
    private final TaskJars jars;
    private final TaggedApplications tagged;
    private final Duration pollInterval;

    public YarnEngine(Hadoop hadoop, ResourceManager yarn, TaskJars jars, String installation, Duration pollInterval) {
        this.hadoop = hadoop;
        this.yarn = yarn;
        this.jars = jars;
        this.tagged = new TaggedApplications(yarn, installation);
        this.pollInterval = pollInterval;
    }

    @Override
    public Configuration newConfiguration(AttemptContext attempt) throws IOException {
        Configuration conf = hadoop.confForCluster();
        attempt.job().request().conf().forEach(conf::set);
        conf.set(MRConfig.FRAMEWORK_NAME, MRConfig.YARN_FRAMEWORK_NAME);
        conf.set(
                MRJobConfig.QUEUE_NAME,
                attempt.tenant().admitQueue(attempt.job().request().queue()));
        // The watcher acts as the service's user, whoever owns the application.
        Stream.of(MRJobConfig.JOB_ACL_VIEW_JOB, MRJobConfig.JOB_ACL_MODIFY_JOB).forEach(key -> {
            AccessControlList users = new AccessControlList(conf.get(key, " "));
            users.addUser(Hadoop.serviceUser());
            conf.set(key, users.getAclString());
        });
        List<String> tags = new ArrayList<>(conf.getTrimmedStringCollection(MRJobConfig.JOB_TAGS));
        tags.addAll(tagged.tagsOf(attempt.job().attemptKey()));
        conf.set(MRJobConfig.JOB_TAGS, String.join(",", tags));
        conf.setInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_VCORES, yarn.mostCoresInAContainer());
        History.directTo(attempt.folder(), conf);
        MasterTuning.forEveryJob(conf);
        return conf;
    }

    @Override
    public Optional<String> stage(Job job, Plan.Run plan, AttemptContext attempt) throws IOException {
        if (plan.shortLived()) {
            MasterTuning.forQuickStart(job.getConfiguration());
        }
        Set<TaskLibrary> libraries = EnumSet.of(TaskLibrary.TASKS);
        libraries.addAll(plan.libraries());
        for (TaskLibrary library : libraries) {
            job.addFileToClassPath(jars.upload(library));
        }
        ApplicationId id = yarn.reserveId();
        ChosenRunner.submit(job, new StagingRunner(job.getConfiguration(), yarn, id, attempt.folder()));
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
        if (submission.isEmpty()
                || restarted
                || !Applications.historyFiles(folder).isEmpty()) {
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
                                + Texts.firstLine(e.getMessage())
                                + ". Check the request's queue, and the container sizes that it asks for.",
                        e);
            }
            throw e;
        }
    }

    /** One call for all active applications, and one for each that has just left them. */
    @Override
    public Map<AttemptKey, RunStatus> poll(Map<AttemptKey, Launch> watched, Predicate<AttemptKey> hasEnded)
            throws IOException {
        ListMultimap<AttemptKey, ApplicationReport> active = ArrayListMultimap.create();
        for (ApplicationReport report : tagged.active()) {
            Optional<AttemptKey> attempt = tagged.attemptOf(report);
            attempt.ifPresent(key -> active.put(key, report));
            if (isRunning(report) && attempt.filter(hasEnded).isPresent()) {
                killOrphan(report);
            }
        }
        Map<AttemptKey, RunStatus> statuses = new HashMap<>();
        for (Map.Entry<AttemptKey, Launch> run : watched.entrySet()) {
            ApplicationId id = idOf(run.getValue());
            Map<Boolean, List<ApplicationReport>> isOwn = active.get(run.getKey()).stream()
                    .collect(Collectors.partitioningBy(
                            report -> report.getApplicationId().equals(id)));
            List<ApplicationReport> own = requireNonNull(isOwn.get(true));
            Optional<ApplicationReport> report = own.isEmpty() ? yarn.find(id) : Optional.of(own.get(0));
            RunStatus status = report.map(RunStatus::of).orElse(RunStatus.UNKNOWN);
            String owner = report.map(ApplicationReport::getUser).orElse("");
            statuses.put(
                    run.getKey(),
                    status.withRunningChildren(requireNonNull(isOwn.get(false)).stream()
                            .filter(child -> isRunning(child) && child.getUser().equals(owner))
                            .toList()));
        }
        return statuses;
    }

    @Override
    public Conclusion conclude(Launch launch, RunStatus end, AttemptContext attempt) throws IOException {
        if (end.state() != RunStatus.State.SUCCEEDED) {
            stop(attempt.job().attemptKey(), launch);
        }
        return new YarnOutcome(attempt).of(idOf(launch).toString(), end);
    }

    @Override
    public Set<String> children(AttemptKey attempt, Launch launch) throws IOException {
        return statusOfChildren(attempt, launch).keySet();
    }

    @Override
    public Conclusion withChildren(Conclusion own, Launch launch, AttemptContext attempt) throws IOException {
        Map<String, RunStatus> children = statusOfChildren(attempt.job().attemptKey(), launch);
        return children.isEmpty() ? own : new YarnOutcome(attempt).withChildren(own, children);
    }

    /** Kafka does not fence YARN: without its staging folder, an old leader's late submission cannot run. */
    @Override
    public void stop(AttemptKey attempt, Launch launch) throws IOException {
        yarn.kill(idOf(launch), STOPPED);
        AttemptFolder folder = folderOf(launch);
        folder.fileSystem().delete(folder.resolve(StagingRunner.STAGING), true);
        for (ApplicationReport report : tagged.activeOf(attempt)) {
            yarn.kill(report.getApplicationId(), STOPPED);
        }
    }

    @Override
    public Duration pollInterval() {
        return pollInterval;
    }

    @Override
    public void close() {}

    /** Those that YARN knows by their tag, and those that it may have forgotten. */
    private Map<String, RunStatus> statusOfChildren(AttemptKey attempt, Launch launch) throws IOException {
        Map<String, RunStatus> children = new TreeMap<>();
        Applications.children(folderOf(launch)).forEach(id -> children.put(id, RunStatus.UNKNOWN));
        for (ApplicationReport report : tagged.allOf(attempt)) {
            children.put(report.getApplicationId().toString(), RunStatus.of(report));
        }
        children.remove(idOf(launch).toString());
        return children;
    }

    /** One that YARN will not let the service kill must not keep it from seeing the others. */
    private void killOrphan(ApplicationReport orphan) {
        try {
            yarn.kill(orphan.getApplicationId(), STOPPED);
        } catch (IOException e) {
            Logger.getLogger(YarnEngine.class).debugf(e, "Could not kill %s", orphan.getApplicationId());
        }
    }

    private AttemptFolder folderOf(Launch launch) throws IOException {
        return AttemptFolder.at(launch.folder(), hadoop.conf());
    }

    private static ApplicationId idOf(Launch launch) {
        return ApplicationId.fromString(launch.applicationId());
    }

    private static boolean isRunning(ApplicationReport report) {
        return report.getFinalApplicationStatus() == FinalApplicationStatus.UNDEFINED;
    }
}
