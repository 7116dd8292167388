package dev.bobbin.ledger.index;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Naming;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.JobSummary;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which jobs a listing shows. An empty set or an absent value matches every job. */
public final class JobFilter {
    private static final int[] NO_TAGS = {};

    private final Predicate<String> tenants;
    private final Set<JobStatus> statuses;
    private final @Nullable String type;
    private final @Nullable String name;
    private final @Nullable String template;
    private final List<Map.Entry<String, Optional<String>>> labels;
    private final long sinceMillis;
    private final long endedSinceMillis;
    private final boolean withSteps;
    private final JobSearch search;
    private final int[] tags;

    /**
     * Matches the jobs that pass every test.
     *
     * @param labels each must be on the job, and an empty value stands for any
     * @param since the earliest submit time
     * @param endedSince leaves out the jobs that had ended before it
     * @param withSteps whether the steps of pipelines match too
     */
    public JobFilter(
            Predicate<String> tenants,
            Set<JobStatus> statuses,
            @Nullable String type,
            @Nullable String name,
            @Nullable String template,
            List<Map.Entry<String, Optional<String>>> labels,
            @Nullable Instant since,
            @Nullable Instant endedSince,
            boolean withSteps,
            JobSearch search) {
        this.tenants = tenants;
        this.statuses = statuses;
        this.type = type;
        this.name = name;
        this.template = template;
        this.labels = labels;
        this.sinceMillis = firstMillisecond(since);
        this.endedSinceMillis = firstMillisecond(endedSince);
        this.withSteps = withSteps;
        this.search = search;
        this.tags = IntStream.concat(
                        IntStream.concat(
                                Stream.ofNullable(name).mapToInt(JobFilter::nameTag),
                                Stream.ofNullable(template).mapToInt(JobFilter::templateTag)),
                        labels.stream().mapToInt(label -> labelTag(label.getKey(), label.getValue())))
                .toArray();
    }

    /** The index keeps only hashes of a job's name and labels, which can come to 16 KB. */
    static int[] tagsOf(JobSummary job) {
        int[] tags = tagsOf(job.naming());
        JobId template = job.template();
        return template == null ? tags : Ints.concat(tags, new int[] {templateTag(template.name())});
    }

    private static int[] tagsOf(Naming naming) {
        String name = naming.name();
        int count = (name == null ? 0 : 1) + 2 * naming.labels().size();
        int[] tags = count == 0 ? NO_TAGS : new int[count];
        for (Map.Entry<String, String> label : naming.labels().entrySet()) {
            tags[--count] = labelTag(label.getKey(), Optional.empty());
            tags[--count] = labelTag(label.getKey(), Optional.of(label.getValue()));
        }
        if (name != null) {
            tags[0] = nameTag(name);
        }
        return tags;
    }

    /** For an active job, which need not be in the index yet. */
    public boolean matches(JobState job) {
        return mayMatch(new IndexEntry(JobSummary.of(job), job, -1, 0)) && confirms(job);
    }

    /** True for every job that matches, and for the rare one that only has the same hashes. */
    boolean mayMatch(IndexEntry job) {
        for (int tag : tags) {
            if (!Ints.contains(job.tags, tag)) {
                return false;
            }
        }
        return (statuses.isEmpty() || statuses.contains(job.status))
                && (type == null || type.equalsIgnoreCase(job.type))
                && (withSteps || !job.isStep)
                && job.submitMillis >= sinceMillis
                && (!job.status.isFinal() || job.finishMillis >= endedSinceMillis)
                && tenants.test(job.tenant())
                && search.mayMatch(job);
    }

    boolean confirms(JobState job) {
        Naming naming = job.submission().naming();
        return search.confirms(job)
                && (name == null || name.equals(naming.name()))
                && (template == null
                        || job.submission()
                                .run()
                                .filter(run -> template.equals(run.template().name())
                                        || template.equals(run.template().value()))
                                .isPresent())
                && labels.stream().allMatch(label -> {
                    String actual = naming.labels().get(label.getKey());
                    return actual != null
                            && label.getValue().map(actual::equals).orElse(true);
                });
    }

    private static long firstMillisecond(@Nullable Instant time) {
        return time == null ? Long.MIN_VALUE : time.plusNanos(999_999).toEpochMilli();
    }

    private static int nameTag(String name) {
        return hash("=" + name);
    }

    private static int templateTag(String name) {
        return hash("==" + name.substring(name.indexOf('~') + 1));
    }

    private static int labelTag(String key, Optional<String> value) {
        return hash(key + value.map(text -> "=" + text).orElse(""));
    }

    private static int hash(String text) {
        return Hashing.murmur3_32_fixed().hashUnencodedChars(text).asInt();
    }
}
