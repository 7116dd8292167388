package dev.bobbin.model.request;

import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An admitted request, with every default filled in.
 *
 * @param after the jobs that must succeed first, including {@code inputFrom}
 * @param inputFrom the ingest whose files it reads
 * @param spec the fields that belong to the job type, as it admitted them
 * @param asSent the request as its sender wrote it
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
        JsonText asSent) {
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
                asSent));
    }

    /** At least the heap that a waiting job with this request takes. */
    public long heapBytes() {
        return BYTES_OF_ANY_JOB
                + spec.size()
                + asSent.size()
                + (long) BYTES_OF_A_DEPENDENCY * after.size()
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
