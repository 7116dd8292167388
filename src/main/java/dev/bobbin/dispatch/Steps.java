package dev.bobbin.dispatch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.engine.Engine;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.ledger.index.JobIndex;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.state.Attempt.Phase;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.mapreduce.Job;

/** The blocking work of each phase of an attempt. Each step may be repeated, and reports what it saw. */
final class Steps {
    /** Keeps a result under the 1 MB that a topic takes by default. */
    private static final int MAX_DETAILS_BYTES = 512 * 1024;

    private final Hadoop hadoop;
    private final JobTypes types;
    private final Map<EngineKind, Engine> engines;
    private final Workspace workspace;
    private final JobIndex jobs;
    private final Tenants tenants;
    private final Users users;

    Steps(
            Hadoop hadoop,
            JobTypes types,
            Map<EngineKind, Engine> engines,
            Workspace workspace,
            JobIndex jobs,
            Tenants tenants,
            Users users) {
        this.tenants = tenants;
        this.users = users;
        this.hadoop = hadoop;
        this.types = types;
        this.engines = engines;
        this.workspace = workspace;
        this.jobs = jobs;
    }

    /** Every step must be called through this. */
    <T> T asOwnerOf(JobState job, FileFaults.Calls<T> step) throws IOException {
        return users.as(tenantOf(job).runAs(), step);
    }

    Observation stage(JobState job) throws IOException {
        Engine engine = engineOf(job);
        AttemptFolder folder = workspace.create(job.attemptKey());
        try {
            AttemptContext attempt = new AttemptContext(job, tenantOf(job), hadoop.conf(), folder, Map.of(), jobs);
            Job hadoopJob = Job.getInstance(
                    engine.newConfiguration(attempt), "bobbin " + job.request().type() + " " + job.id());
            folder.announceIn(hadoopJob.getConfiguration());
            Plan plan = typed(job).plan(attempt, hadoopJob);
            if (plan instanceof Plan.Run run) {
                String applicationId = engine.stage(hadoopJob, run, attempt).orElse(null);
                return new Observation.Staged(
                        job.attemptKey(),
                        new Launch(
                                folder.path().toUri().toString(),
                                applicationId == null ? Launch.Runner.LOCAL : Launch.Runner.YARN,
                                applicationId == null ? "" : applicationId,
                                run.notes()));
            }
            if (plan instanceof Plan.Idle idle) {
                return new Observation.Staged(
                        job.attemptKey(),
                        new Launch(folder.path().toUri().toString(), Launch.Runner.NONE, "", idle.notes()));
            }
            return concluded(job, Phase.STAGING, ((Plan.Done) plan).conclusion());
        } catch (IOException | RuntimeException e) {
            workspace.delete(folder.path());
            throw e;
        }
    }

    Observation submit(JobState job) throws IOException {
        if (launchOf(job).runner() == Launch.Runner.NONE) {
            return concluded(
                    job, Phase.SUBMITTING, typed(job).conclude(context(job), Conclusion.succeeded(Outcome.NONE)));
        }
        engineOf(job).submit(launchOf(job));
        JobLines.submitted(job, launchOf(job).applicationId());
        return new Observation.Submitted(job.attemptKey());
    }

    Map<String, Long> liveCounters(JobState job) throws IOException {
        return typed(job).liveCounters(context(job));
    }

    Observation conclude(JobState job, RunStatus end) throws IOException {
        AttemptContext attempt = context(job);
        Conclusion run = engineOf(job).conclude(launchOf(job), end, attempt);
        if (mayHaveChildren(job)) {
            run = engineOf(job).withChildren(run, launchOf(job), attempt);
        }
        return concluded(job, Phase.RUNNING, typed(job).conclude(attempt, run));
    }

    Observation publish(JobState job) throws IOException {
        Outcome before = job.outcome();
        // These go first, because a long list of warnings is cut at its end.
        List<String> warnings = new ArrayList<>(typed(job).publish(context(job), before));
        warnings.addAll(before.warnings());
        Outcome outcome = new Outcome(
                before.outputPath(), before.counters(), warnings, before.details(), before.children(), before.log());
        return concluded(job, Phase.PUBLISHING, Conclusion.succeeded(outcome));
    }

    Observation stop(JobState job) throws IOException {
        Engine engine = engines.get(job.request().engine());
        Set<String> children = Set.of();
        if (engine != null && launchOf(job).runner() != Launch.Runner.NONE) {
            engine.stop(job.attemptKey(), launchOf(job));
            if (mayHaveChildren(job)) {
                children = engine.children(job.attemptKey(), launchOf(job));
            }
        }
        String log;
        try {
            log = typed(job).logSoFar(context(job));
        } catch (IOException e) {
            // The job has stopped, and must end whether or not this can ever be read.
            log = "It could not be read: " + e.getMessage();
        }
        return new Observation.Stopped(job.attemptKey(), List.copyOf(children), log);
    }

    private Engine engineOf(JobState job) {
        Engine engine = engines.get(job.request().engine());
        if (engine == null) {
            throw new JobException(
                    ErrorCode.SUBMISSION_FAILED,
                    "The job is for YARN, but the service now has no cluster. Start it with --cluster, then rerun the job.");
        }
        return engine;
    }

    private static Observation concluded(JobState job, Phase phase, Conclusion conclusion) {
        Outcome outcome = conclusion.outcome();
        if (Json.write(outcome.details()).length > MAX_DETAILS_BYTES) {
            Map<String, JsonNode> small = new LinkedHashMap<>(outcome.details());
            small.values().removeIf(JsonNode::isContainerNode);
            List<String> warnings = new ArrayList<>(outcome.warnings());
            warnings.add(0, "The result's lists were too large for one message and are left out. The output is whole.");
            outcome = new Outcome(
                    outcome.outputPath(), outcome.counters(), warnings, small, outcome.children(), outcome.log());
        }
        return new Observation.Concluded(job.attemptKey(), phase, new Conclusion(outcome, conclusion.failure()));
    }

    private AttemptContext context(JobState job) throws IOException {
        Launch launch = launchOf(job);
        return new AttemptContext(job, tenantOf(job), hadoop.conf(), workspace.of(launch), launch.notes(), jobs);
    }

    /** Only a user's driver can. A type that this release lacks may be one. */
    private boolean mayHaveChildren(JobState job) {
        return types.find(job.request().type()).map(JobType::runsUsersCode).orElse(true);
    }

    private Tenant tenantOf(JobState job) {
        return tenants.named(job.id().tenant());
    }

    private TypedJob<?> typed(JobState job) throws IOException {
        return TypedJob.of(job.request(), types);
    }

    private static Launch launchOf(JobState job) {
        return requireNonNull(job.attempt().launch());
    }
}
