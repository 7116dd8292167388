package dev.bobbin.model.state;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.JobStatus;

/** How many jobs are PENDING, and about how much memory their requests take. */
public record Backlog(int jobs, long bytes) {
    public static final Backlog EMPTY = new Backlog(0, 0);

    private static final long BYTES_PER_VALUE = 80;

    public Backlog plus(JobState job) {
        return change(job, 1);
    }

    public Backlog minus(JobState job) {
        return change(job, -1);
    }

    private Backlog change(JobState job, int sign) {
        return job.status() == JobStatus.PENDING
                ? new Backlog(
                        jobs + sign,
                        bytes
                                + sign
                                        * (bytesOf(job.request().asSent())
                                                + bytesOf(job.request().spec())))
                : this;
    }

    private static long bytesOf(JsonNode value) {
        long bytes = BYTES_PER_VALUE + (value.isTextual() ? value.textValue().length() : 0);
        for (JsonNode child : value) {
            bytes += bytesOf(child);
        }
        return bytes;
    }
}
