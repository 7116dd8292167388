package dev.bobbin.client.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import java.io.PrintWriter;

/** Jobs, one to a line. */
public final class JobList {
    private static final int ELAPSED_COLUMN = 4;

    private JobList() {}

    public static void print(JsonNode jobs, PrintWriter out) {
        Table table = new Table("", ELAPSED_COLUMN);
        table.add("JOB", "TYPE", "STATUS", "SUBMITTED", "TIME", "NOTE");
        for (JsonNode job : jobs) {
            table.add(
                    job.path("jobId").asText(),
                    job.path("type").asText("-"),
                    job.path("status").asText(),
                    Formats.time(job.path("submitTime")),
                    job.has("startTime") ? Formats.elapsed(job) : "-",
                    note(job));
        }
        table.print(out);
    }

    private static String note(JsonNode job) {
        if (job.has("error")) {
            // A rejection has an id of its own, which its sender does not know.
            String requestId = job.path("requestId").asText();
            boolean namesRequest =
                    job.path("status").asText().equals(JobStatus.REJECTED.name()) && !requestId.isEmpty();
            return job.at("/error/code").asText() + (namesRequest ? " for " + Texts.cap(requestId, 60) : "");
        }
        if (job.has("waitingFor")) {
            return Texts.cap("waiting for " + Formats.list(job.get("waitingFor")), 60);
        }
        if (!job.has("finishTime")) {
            return Formats.percent(job) + "%";
        }
        return job.has("rerunOf")
                ? "rerun of " + job.get("rerunOf").asText()
                : job.path("name").asText();
    }
}
