package dev.bobbin.model.request;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An admitted request, with every default filled in.
 *
 * @param after the jobs that must succeed first, including {@code inputFrom}
 * @param inputFrom the ingest whose files it reads
 * @param spec the fields that belong to the job type, as it admitted them
 * @param asSent the request as its sender wrote it, or as its placeholders made it
 * @param late the values that it takes from earlier steps' results; until they are known, the rest rests on samples
 */
public record JobRequest(
        String type,
        @Nullable String name,
        EngineKind engine,
        String queue,
        int priority,
        Map<String, String> labels,
        Map<String, String> conf,
        Duration timeout,
        int maxAttempts,
        List<JobId> after,
        @Nullable JobId inputFrom,
        @Nullable Claim claim,
        JsonText spec,
        JsonText asSent,
        @Nullable WaitFor waitFor,
        @Nullable List<LateValue> late) {
    public static final Duration LONGEST_TIMEOUT = Duration.ofDays(365);

    private static final int BYTES_OF_ANY_JOB = 1_200;
    private static final int BYTES_OF_AN_ENTRY = 150;
    /** It is also a wait of the job, and a key of two indexes. */
    private static final int BYTES_OF_A_DEPENDENCY = 700;

    /** Whether the two ask for the same work. A claim can differ, because it follows the cluster's size. */
    public boolean meansTheSameAs(JobRequest other) {
        return equals(new JobRequest(
                other.type,
                other.name,
                other.engine,
                other.queue,
                other.priority,
                other.labels,
                other.conf,
                other.timeout,
                other.maxAttempts,
                other.after,
                other.inputFrom,
                claim,
                other.spec,
                asSent,
                other.waitFor,
                other.late));
    }

    /** For a request that the dispatcher carries out by itself, and that has no common fields. */
    public static JobRequest withoutWork(String type, Object spec, JsonText asSent) {
        return new JobRequest(
                type,
                null,
                EngineKind.LOCAL,
                "",
                0,
                Map.of(),
                Map.of(),
                LONGEST_TIMEOUT,
                1,
                List.of(),
                null,
                null,
                JsonText.of(spec),
                asSent,
                null,
                null);
    }

    public JobRequest sentAs(JsonText text, @Nullable List<LateValue> lateValues) {
        return new JobRequest(
                type,
                name,
                engine,
                queue,
                priority,
                labels,
                conf,
                timeout,
                maxAttempts,
                after,
                inputFrom,
                claim,
                spec,
                text,
                waitFor,
                lateValues);
    }

    /** Whether two steps were written alike, whatever earlier steps' results have put into them since. */
    public boolean isWrittenAs(JobRequest other) {
        return Objects.equals(late, other.late) && withoutLateValues().equals(other.withoutLateValues());
    }

    private JsonNode withoutLateValues() {
        ObjectNode request = asSent.as(ObjectNode.class);
        lateValues().forEach(value -> value.set(request, NullNode.getInstance()));
        return request;
    }

    public List<LateValue> lateValues() {
        return requireNonNullElse(late, List.of());
    }

    /** At least the heap that a waiting job with this request takes. */
    public long heapBytes() {
        return BYTES_OF_ANY_JOB
                + spec.size()
                + asSent.size()
                + (long) BYTES_OF_A_DEPENDENCY * after.size()
                + (waitFor == null
                        ? 0
                        : waitFor.paths().stream()
                                .mapToLong(path -> BYTES_OF_A_DEPENDENCY + 4L * path.length())
                                .sum())
                + lateValues().stream().mapToLong(LateValue::heapBytes).sum()
                + heapBytesOf(labels)
                + heapBytesOf(conf);
    }

    /** A guess at {@link #heapBytes} for a request that has not been read yet. */
    public static long heapBytesFor(long sentBytes) {
        return BYTES_OF_ANY_JOB + 2 * sentBytes;
    }

    private static long heapBytesOf(Map<String, String> texts) {
        long bytes = 0;
        for (Map.Entry<String, String> text : texts.entrySet()) {
            bytes += BYTES_OF_AN_ENTRY
                    + 2L * (text.getKey().length() + text.getValue().length());
        }
        return bytes;
    }
}
