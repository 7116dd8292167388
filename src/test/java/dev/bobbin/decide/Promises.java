package dev.bobbin.decide;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.request.TemplateRun;
import dev.bobbin.model.result.JobExecutionResult;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Maintenance;
import dev.bobbin.model.state.RecordKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Checks everything that a simulated history commits against what Bobbin promises. */
final class Promises {
    private final Limits limits;
    private final SimulatedCluster cluster;
    private final Map<Long, JobState> latest = new HashMap<>();
    private final Set<Long> results = new HashSet<>();
    private final Map<JobId, Set<JobStatus>> endings = new HashMap<>();
    private final Map<String, Integer> answers = new HashMap<>();
    private final Set<AttemptKey> abandoned = new HashSet<>();
    private final Set<Long> everStuck = new HashSet<>();
    private final Set<String> outcomes;
    private final Set<String> replied = new HashSet<>();
    private boolean paused;
    private int deadLetters;
    private int rejections;

    /** It notes each kind of ending in {@code outcomes}, so that the test can tell that its histories reach them all. */
    Promises(Limits limits, SimulatedCluster cluster, Set<String> outcomes) {
        this.limits = limits;
        this.cluster = cluster;
        this.outcomes = outcomes;
    }

    void committed(Decisions decisions) {
        for (JobState job : decisions.results()) {
            require(results.add(job.sequence()), "one result", job);
            endings.computeIfAbsent(job.id(), unused -> new HashSet<>()).add(job.status());
            outcomes.add(
                    job.error() == null
                            ? job.status().name()
                            : job.error().code().name());
            if (job.status() == JobStatus.KILLED && job.failedAs(ErrorCode.OUTCOME_UNKNOWN)) {
                outcomes.add("ABANDONED");
                abandoned.add(job.attemptKey());
            }
            boolean unasked =
                    (job.submission().pipeline().isPresent() && job.submission().requestId() == null)
                            || job.submission().headers().isEmpty();
            rejections += job.status() == JobStatus.REJECTED && !unasked ? 1 : 0;
            boolean downstream =
                    job.submission().rerunOf() != null && job.submission().requestId() == null;
            if (!downstream && !unasked) {
                answered(job.submission().headers().get("correlation-id"));
            }
        }
        decisions.events().stream()
                .filter(event ->
                        !event.headers().equals(event.job().submission().headers()))
                .forEach(repeat -> answered(repeat.headers().get("correlation-id")));
        decisions.verdicts().stream()
                .filter(verdict -> verdict.answer() != null
                        || (verdict.error() != null && !decisions.jobs().containsKey(verdict.jobId())))
                .forEach(refusal -> answered(refusal.callId()));
        deadLetters += decisions.deadLetters().size();
        require(deadLetters == rejections, "a dead letter for each rejection", decisions.deadLetters());
        for (Decisions.Reply reply : decisions.replies()) {
            require(
                    replied.add(reply.recipient().headers().get("correlation-id")),
                    "one reply for each request",
                    reply);
            require(((JobExecutionResult) reply.body()).status().isFinal(), "a reply is a final result", reply);
        }
        checkMaintenance(decisions);
        decisions.jobs().values().forEach(this::changed);
        checkRunningJobs();
    }

    /** In a batch that starts or ends maintenance, a job may start before or after that. */
    private void checkMaintenance(Decisions decisions) {
        Optional<Object> changed = decisions.records().get(RecordKind.MAINTENANCE.keyOf(Maintenance.RECORD));
        if (changed != null) {
            paused = ((Maintenance) changed.orElseThrow()).paused();
        } else if (paused) {
            for (JobState job : decisions.jobs().values()) {
                JobState before = latest.get(job.sequence());
                require(
                        job.attempts().size()
                                == (before == null ? 0 : before.attempts().size()),
                        "nothing starts during maintenance",
                        job);
                if (job.retryTime().isPresent()) {
                    outcomes.add("RETRY_HELD_BY_MAINTENANCE");
                } else if (job.status() == JobStatus.PENDING && job.waits().isEmpty()) {
                    outcomes.add("HELD_BY_MAINTENANCE");
                }
            }
        }
    }

    /** Of two cancels that both came before their job, only the first is kept. */
    void checkReplies(Set<String> awaiting, Map<String, Action> acknowledged) {
        awaiting.forEach(id -> require(
                acknowledged.get(id) instanceof Action.Cancel || replied.contains(id),
                "every request gets its reply",
                id));
    }

    private void answered(String correlationId) {
        require(answers.merge(correlationId, 1, Integer::sum) == 1, "a request is decided once", correlationId);
    }

    private void changed(JobState job) {
        JobState before = latest.put(job.sequence(), job);
        require(before == null || !before.status().isFinal(), "a final status never changes", job);
        require(before == null || before.status().compareTo(job.status()) <= 0, "a status never goes back", job);
        require(
                results.contains(job.sequence()) == job.status().isFinal(),
                "a result commits with its final status",
                job);
        if (job.attempts().isEmpty()) {
            return;
        }
        if (job.isStuck()) {
            everStuck.add(job.sequence());
        }
        if (before == null || before.attempts().isEmpty()) {
            job.dependencies()
                    .forEach(id -> require(
                            endings.getOrDefault(id, Set.of()).contains(JobStatus.SUCCEEDED),
                            "dependencies succeed first",
                            job));
        }
        long counted = job.attempts().stream()
                .filter(attempt ->
                        attempt.failure() == null || attempt.failure().kind() != Failure.Kind.INTERRUPTED)
                .count();
        require(counted <= job.request().maxAttempts(), "at most maxAttempts", job);
        job.attempts()
                .subList(0, job.attempts().size() - 1)
                .forEach(earlier -> require(
                        earlier.failure() != null && earlier.failure().kind() != Failure.Kind.PERMANENT,
                        "only passing faults are retried",
                        job));
        if (job.status() == JobStatus.SUCCEEDED && job.runsWork()) {
            require(
                    cluster.succeeded(job.attemptKey()) && cluster.published.contains(job.attemptKey()),
                    "SUCCEEDED means published",
                    job);
        }
    }

    private void checkRunningJobs() {
        List<JobState> active =
                latest.values().stream().filter(job -> !job.status().isFinal()).toList();
        List<JobState> running =
                active.stream().filter(job -> job.status() == JobStatus.RUNNING).toList();
        // A job that was stuck and recovers takes its slot back, so only a start must respect the limits.
        List<JobState> working = running.stream()
                .filter(job -> job.runsWork() && !everStuck.contains(job.sequence()))
                .toList();
        require(working.size() <= limits.maxRunning(), "at most max-running", working);
        require(
                working.stream().filter(job -> job.id().tenant().equals("red")).count() <= limits.maxRunningOf("red"),
                "at most the tenant's max-running",
                working);
        int claimed = running.stream()
                .map(job -> job.request().claim())
                .filter(Objects::nonNull)
                .mapToInt(Claim::amount)
                .sum();
        require(claimed <= 3, "claims fit their capacity", running);
        for (JobState job : running) {
            String name = turnNameOf(job);
            require(
                    name == null
                            || active.stream()
                                    .noneMatch(other -> name.equals(turnNameOf(other))
                                            && other.id()
                                                    .tenant()
                                                    .equals(job.id().tenant())
                                            && other.sequence() < job.sequence()),
                    "jobs of one name run one at a time, in order",
                    job);
        }
    }

    private static String turnNameOf(JobState job) {
        return job.submission().run().map(TemplateRun::takesTurns).orElse(true)
                ? job.request().name()
                : null;
    }

    void checkCluster(Predicate<AttemptKey> hasEnded) {
        cluster.started.values().forEach(ids -> require(ids.size() == 1, "one attempt is one application", ids));
        cluster.running()
                .forEach(attempt -> require(
                        !hasEnded.test(attempt) || abandoned.contains(attempt),
                        "no application outlives its attempt",
                        attempt));
        for (AttemptKey attempt : cluster.published) {
            JobState job = latest.get(attempt.jobSequence());
            boolean allowed = job.status() == JobStatus.SUCCEEDED
                    || job.phase() == Attempt.Phase.PUBLISHING
                    || abandoned.contains(attempt);
            require(allowed && job.attemptKey().equals(attempt), "only a job's winning attempt shows", job);
        }
    }

    void checkNothingIsLost(Map<String, Action> acknowledged) {
        latest.values().forEach(job -> require(job.status().isFinal(), "every job ends", job));
        // A cancel that came early is answered by its job's result.
        acknowledged.forEach((id, action) ->
                require(action instanceof Action.Cancel || answers.containsKey(id), "no request is lost", id));
    }

    static void require(boolean holds, String promise, Object evidence) {
        if (!holds) {
            throw new AssertionError("Broken: " + promise + ": " + evidence);
        }
    }
}
