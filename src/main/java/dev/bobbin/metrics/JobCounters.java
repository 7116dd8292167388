package dev.bobbin.metrics;

import dev.bobbin.dispatch.CommitListener;
import dev.bobbin.ledger.JobFollower;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.JobSummary;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Counts and times what this replica commits, so that a sum over replicas has each job once. */
@Startup
@Singleton
final class JobCounters implements CommitListener, JobFollower {
    private final MeterRegistry registry;
    private final Scopes scopes;
    private final Map<Scope, ScopeMeters> meters = new ConcurrentHashMap<>();

    /** By job sequence, the attempts that this replica has staged. */
    private final Set<Long> submitting = ConcurrentHashMap.newKeySet();

    JobCounters(MeterRegistry registry, Scopes scopes) {
        this.registry = registry;
        this.scopes = scopes;
        scopes.expected().forEach(this::metersOf);
        for (Scope scope : scopes.ofUnreadableRequests()) {
            ScopeMeters.endings(registry, scope, JobStatus.REJECTED);
            Arrays.stream(ErrorCode.values()).forEach(code -> deadLetters(scope.tenant(), code));
        }
    }

    @Override
    public void committed(Decisions decisions) {
        for (JobState job : decisions.jobs().values()) {
            if (job.phase() == Attempt.Phase.SUBMITTING) {
                submitting.add(job.sequence());
            } else if (submitting.remove(job.sequence()) && job.phase() == Attempt.Phase.RUNNING) {
                metersOf(scopes.of(JobSummary.of(job)))
                        .submitted(Duration.between(job.attempt().startTime(), Instant.now()));
            }
        }
        for (JobState job : decisions.results()) {
            if (!job.runsWork() && job.status() != JobStatus.REJECTED) {
                // A pipeline's steps are counted, and it would count them again.
                continue;
            }
            Scope scope = scopes.of(JobSummary.of(job));
            if (job.status() == JobStatus.REJECTED) {
                ScopeMeters.endings(registry, scope, JobStatus.REJECTED).increment();
            } else {
                metersOf(scope).ended(job);
            }
        }
        decisions
                .deadLetters()
                .forEach(letter -> deadLetters(
                                letter.command().tenant(), letter.error().code())
                        .increment());
    }

    /** A standby hears this too, so that its series are there, at zero, before it takes over. */
    @Override
    public void recorded(JobSummary job) {
        if (job.status() != JobStatus.REJECTED
                && RequestTypes.runsWork(job.outline().type())) {
            metersOf(scopes.of(job));
        }
        if (job.status().isFinal()) {
            // Another replica may have taken it on from here.
            submitting.remove(job.outline().sequence());
        }
    }

    private ScopeMeters metersOf(Scope scope) {
        return meters.computeIfAbsent(scope, unused -> new ScopeMeters(registry, scope));
    }

    private Counter deadLetters(String tenant, ErrorCode code) {
        return Counter.builder("bobbin.dead.letters")
                .description("Requests that were rejected")
                .tags("tenant", tenant, "code", code.name())
                .register(registry);
    }
}
