package dev.bobbin.jobtype.ingest;

import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Lineage;
import dev.bobbin.tasks.protocol.Removal;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What the ledger knows of the jobs that an output's records name. They name a job by its run, which is its time and its
 * id, because an id alone can be used again. Each answer stays the same for as long as this object is kept.
 */
final class Runs {
    private static final String STAMP_PATTERN = "uuuuMMdd_HHmmss";
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern(STAMP_PATTERN, Locale.ROOT).withZone(ZoneOffset.UTC);

    enum Standing {
        ACTIVE,
        SUCCEEDED,
        UNSUCCESSFUL,
        /** It ended before the retention, or it is another installation's. */
        UNKNOWN
    }

    private final Lineage jobs;
    private final Map<String, Standing> standings = new HashMap<>();
    private final Map<String, Integer> removals = new HashMap<>();
    private final Map<String, Boolean> unmended = new HashMap<>();

    Runs(Lineage jobs) {
        this.jobs = jobs;
    }

    static String of(JobState job) {
        return of(JobOutline.of(job));
    }

    private static String of(JobOutline job) {
        return STAMP.format(job.submitTime()) + "_" + job.id();
    }

    static String jobIdIn(String run) {
        return run.substring(Math.min(run.length(), STAMP_PATTERN.length() + 1));
    }

    Standing standing(String run) {
        return standings.computeIfAbsent(
                run,
                unseen -> find(run)
                        .map(job -> switch (job.status()) {
                            case PENDING, RUNNING -> Standing.ACTIVE;
                            case SUCCEEDED -> Standing.SUCCEEDED;
                            case FAILED, KILLED, REJECTED -> Standing.UNSUCCESSFUL;
                        })
                        .orElse(Standing.UNKNOWN));
    }

    /** How far a run came in removing its sources. One that succeeded without a warning has removed them all. */
    int removalBy(String run) {
        return removals.computeIfAbsent(
                run,
                unseen -> find(run)
                        .flatMap(job -> jobs.find(job.id()))
                        .filter(job -> IngestSpec.of(job).removesSources())
                        .map(job -> job.status() == JobStatus.SUCCEEDED
                                        && job.outcome().warnings().isEmpty()
                                ? Removal.DONE
                                : Removal.begun(Removal.NEVER))
                        .orElse(Removal.NEVER));
    }

    /** Under version 1 of the records, a failed job's copies were counted with those of a rerun that succeeded. */
    boolean failedAndWasNotMended(String run) {
        return unmended.computeIfAbsent(
                run,
                unseen -> standing(run) == Standing.UNSUCCESSFUL
                        && find(run).stream()
                                .flatMap(job -> jobs.triesOf(job).stream())
                                .noneMatch(job -> job.status() == JobStatus.SUCCEEDED || isPublishing(job)));
    }

    private boolean isPublishing(JobOutline job) {
        return job.status() == JobStatus.RUNNING
                && jobs.find(job.id())
                        .filter(state -> state.phase() == Attempt.Phase.PUBLISHING)
                        .isPresent();
    }

    private Optional<JobOutline> find(String run) {
        return Optional.of(jobIdIn(run))
                .filter(JobId::isValid)
                .flatMap(id -> jobs.outline(new JobId(id)))
                .filter(job -> of(job).equals(run) && IngestJobType.NAME.equals(job.type()));
    }
}
