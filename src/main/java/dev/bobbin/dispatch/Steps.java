package dev.bobbin.dispatch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.engine.Engine;
import dev.bobbin.engine.OpenEngines;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.engine.logs.LogSource;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.jobtype.NeedsContainers;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Lineage;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tenant.ConfSettings;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The blocking work of each phase of an attempt. Each step may be repeated, and reports what it saw. */
final class Steps {
    /** Keeps a result under the 1 MB that a topic takes by default. */
    private static final int MAX_DETAILS_BYTES = 512 * 1024;

    private final JobTypes types;
    private final OpenEngines engines;
    private final Workspace workspace;
    private final Lineage jobs;
    private final Tenants tenants;
    private final ConfSettings conf;
    private final Users users;

    Steps(
            JobTypes types,
            OpenEngines engines,
            Workspace workspace,
            Lineage jobs,
            Tenants tenants,
            ConfSettings conf,
            Users users) {
        this.types = types;
        this.engines = engines;
        this.workspace = workspace;
        this.jobs = jobs;
        this.tenants = tenants;
        this.conf = conf;
        this.users = users;
    }

    /** Every step must be called through this. */
    <T> T asOwnerOf(JobState job, FileFaults.Calls<T> step) throws IOException {
        return users.as(tenantOf(job).runAs(), step);
    }

    Observation stage(JobState job) throws IOException {
        // A rerun, or a job that has waited, was admitted under other grants. The type checks its paths as it plans.
        conf.check(typed(job).type().checkConf(job.request().conf(), tenantOf(job)));
        tenantOf(job).admitQueue(job.request().queue());
        if (job.request().engine() != EngineKind.AUTO) {
            return stage(job, job.request().engine());
        }
        try {
            return stage(job, EngineKind.LOCAL);
        } catch (JobException e) {
            if (e.getCause() instanceof NeedsContainers) {
                return stage(job, EngineKind.YARN);
            }
            throw e;
        }
    }

    private Observation stage(JobState job, EngineKind engine) throws IOException {
        AttemptFolder folder = workspace.create(job.attemptKey());
        try {
            AttemptContext attempt =
                    new AttemptContext(job, tenantOf(job), engines.cluster(), folder, Map.of(), jobs, engine);
            Plan plan = typed(job).plan(attempt);
            return plan instanceof Plan.Run run
                    ? new Observation.Staged(job.attemptKey(), engines.stage(run, attempt))
                    : concluded(job, ((Plan.Done) plan).conclusion());
        } catch (IOException | RuntimeException e) {
            workspace.delete(folder.path());
            throw e;
        }
    }

    Observation submit(JobState job) throws IOException {
        engineOf(job).submit(launchOf(job), context(job));
        JobLines.submitted(job, launchOf(job));
        return new Observation.Submitted(job.attemptKey());
    }

    Map<String, Long> liveCounters(JobState job) throws IOException {
        return typed(job).liveCounters(context(job));
    }

    Observation conclude(JobState job, RunStatus end) throws IOException {
        AttemptContext attempt = context(job);
        Conclusion run = engineOf(job).conclude(launchOf(job), end, attempt);
        Conclusion judged;
        try {
            judged = typed(job).conclude(attempt, run);
        } catch (JobException e) {
            judged = Conclusion.failed(unconcluded(job, Failure.permanent(e.error())));
        }
        return accounted(job, run.outcome(), concluded(job, judged));
    }

    /** How the attempt ends when {@link #conclude} has been given up. */
    Failure unconcluded(JobState job, Failure cause) {
        return engineOf(job).unconcluded(cause);
    }

    Observation publish(JobState job) throws IOException {
        Outcome before = job.outcome();
        // These go first, because a long list of warnings is cut at its end.
        List<String> warnings = new ArrayList<>(typed(job).publish(context(job), before));
        warnings.addAll(before.warnings());
        Outcome outcome = new Outcome(
                before.outputPath(),
                before.counters(),
                warnings,
                before.details(),
                before.children(),
                before.log(),
                before.logEnd());
        return concluded(job, Conclusion.succeeded(outcome));
    }

    Observation stop(JobState job) throws IOException {
        Outcome soFar = engineOf(job).stop(launchOf(job), context(job));
        return accounted(
                job, soFar, new Observation.Stopped(job.attemptKey(), soFar.children(), soFar.log(), soFar.logEnd()));
    }

    LogSource output(JobState job) throws IOException {
        return engineOf(job).output(launchOf(job), context(job));
    }

    private Observation accounted(JobState job, Outcome run, Observation end) throws IOException {
        Launch launch = launchOf(job);
        return engines.poller(launch.runner())
                .accountOf(job.attemptKey(), launch, !run.children().isEmpty())
                .<Observation>map(account -> new Observation.Accounted(end, account))
                .orElse(end);
    }

    private static Observation concluded(JobState job, Conclusion conclusion) {
        Outcome outcome = conclusion.outcome();
        if (Json.write(outcome.details()).length > MAX_DETAILS_BYTES) {
            Map<String, JsonNode> small = new LinkedHashMap<>(outcome.details());
            small.values().removeIf(JsonNode::isContainerNode);
            List<String> warnings = new ArrayList<>(outcome.warnings());
            warnings.add(0, "The result's lists were too large for one message and are left out. The output is whole.");
            outcome = new Outcome(
                    outcome.outputPath(),
                    outcome.counters(),
                    warnings,
                    small,
                    outcome.children(),
                    outcome.log(),
                    outcome.logEnd());
        }
        return new Observation.Concluded(job.attemptKey(), job.phase(), new Conclusion(outcome, conclusion.failure()));
    }

    private AttemptContext context(JobState job) throws IOException {
        Launch launch = launchOf(job);
        return new AttemptContext(job, tenantOf(job), engines.cluster(), workspace.of(launch), launch.notes(), jobs);
    }

    /** A type that this release lacks may run a user's code. */
    private Engine<?> engineOf(JobState job) {
        return engines.of(
                launchOf(job),
                types.find(job.request().type()).map(JobType::runsUsersCode).orElse(true));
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
