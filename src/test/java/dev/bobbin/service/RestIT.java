package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.Replica.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RestIT {
    private final Installation bobbin = Installation.shared();
    private final Replica rest = bobbin.replica();
    private final Jobs jobs = new Jobs();
    private final String id = Jobs.newId("rest");

    @Test
    void aRequestIsAcceptedOnceAndCanBeWaitedFor() throws Exception {
        double before =
                rest.metric("hadoop_jobs_total", "type=\"wordcount\"", "status=\"SUCCEEDED\"", "tenant=\"default\"");

        Answer accepted = rest.post(
                "/api/jobs",
                jobs.local(id),
                "correlation-id",
                "mine",
                "Content-Type",
                "application/x-www-form-urlencoded");

        assertThat(accepted.status()).isEqualTo(202);
        assertThat(accepted.headers().firstValue("Location").orElseThrow()).endsWith("/api/jobs/" + id);
        JsonNode result = rest.awaitEnd(id);
        jobs.assertRight(result);
        assertThat(result.get("request")).isEqualTo(jobs.local(id));
        assertThat(result.get("attempts")).hasSize(1);
        assertThat(bobbin.results().awaitKey(id).header("correlation-id")).isEqualTo("mine");
        assertThat(rest.post("/api/jobs", jobs.local(id)).status()).isEqualTo(200);
        assertProblem(rest.post("/api/jobs", jobs.local(id).put("top", 3)), 409, "different request");
        assertThat(rest.job(id)).isEqualTo(result);
        assertThat(rest.metric("hadoop_jobs_total", "type=\"wordcount\"", "status=\"SUCCEEDED\""))
                .isEqualTo(before + 1);
        assertThat(rest.metric("hadoop_job_duration_seconds_bucket", "type=\"wordcount\"", "le=\"+Inf\""))
                .isPositive();
        assertThat(rest.metric("hadoop_job_wait_seconds_count")).isPositive();
    }

    @Test
    void theWordCountAddressesImplyTheType() throws Exception {
        assertThat(rest.post("/api/wordcount/submit", jobs.local(id).without("type"))
                        .status())
                .isEqualTo(202);

        jobs.assertRight(rest.get("/api/wordcount/status/" + id + "?wait=2m").json());
        assertProblem(rest.post("/api/wordcount/submit", "{\"type\": \"cancel\"}"), 400, "Leave the field out");
    }

    @Test
    void refusalsAreProblemsThatNameTheRemedy() {
        assertProblem(rest.post("/api/jobs", ""), 400, "is empty");
        assertProblem(
                rest.post("/api/jobs", jobs.local(id).put("outputPath", "file:///etc")), 403, "bobbin.paths.allowed");
        assertProblem(rest.post("/api/jobs", " ".repeat(300_000)), 413, "256 KB");
        assertProblem(rest.post("/api/jobs", new byte[30 << 20]), 413, "256 KB");
        assertProblem(rest.get("/api/jobs/nobody"), 404, "'nobody'");
        assertProblem(rest.post("/api/jobs/nobody/cancel", ""), 404, "'nobody'");
        assertProblem(rest.post("/api/jobs/nobody/rerun", ""), 404, "'nobody'");
        assertProblem(rest.get("/api/jobs/nobody?wait=soon"), 400, "'wait'");
        assertProblem(rest.get("/api/jobs?status=DONE"), 400, "SUCCEEDED");
        assertProblem(rest.get("/api/jobs?limit=0"), 400, "'limit'");
        assertProblem(rest.get("/api/jobs?state=FAILED"), 400, "status");
        assertProblem(rest.get("/api/nothing"), 404, "/api/jobs");
    }

    @Test
    void aRejectedRequestIdFindsItsRejectionUntilAJobTakesIt() throws Exception {
        rest.post("/api/jobs", jobs.local(id).put("top", "many"));
        assertThat(rest.job(id).get("status").asText()).isEqualTo("REJECTED");

        jobs.assertRight(rest.run(jobs.local(id)));
    }

    @Test
    void aPendingJobSaysWhatItWaitsForAndCanBeCancelledAndRerun() {
        rest.submit(jobs.waiting(id));
        assertThat(rest.get("/api/jobs/" + id + "?wait=100ms")
                        .json()
                        .get("waitingFor")
                        .toString())
                .isEqualTo("[\"never\"]");
        assertThat(rest.metric("hadoop_jobs_active", "status=\"PENDING\"")).isPositive();
        assertProblem(rest.post("/api/jobs/" + id + "/rerun", ""), 409, "still PENDING");

        assertThat(Jobs.errorCode(rest.post("/api/jobs/" + id + "/cancel", "").json()))
                .isEqualTo("CANCELLED");

        assertProblem(rest.post("/api/jobs/" + id + "/rerun?downstream=true", ""), 400, "go in its body");
        JsonNode rerun = rest.post("/api/jobs/" + id + "/rerun", "").json();
        assertThat(rest.job(id).get("reruns")).containsExactly(rerun.get("jobId"));
        assertThat(rerun.get("rerunOf").asText()).isEqualTo(id);
        rest.post("/api/jobs/" + rerun.get("jobId").asText() + "/cancel", "");
    }

    @Test
    void aListingIsFilteredAndPagedNewestFirst() {
        for (int i = 0; i < 5; i++) {
            ObjectNode request = jobs.waiting(id + "." + i).put("name", id);
            request.putObject("labels").put("parity", i % 2 == 0 ? "even=yes" : "odd");
            rest.submit(request);
        }
        rest.post("/api/jobs/" + id + ".3/cancel", "");

        assertThat(listed("limit=2")).containsExactly(".4", ".3", ".2", ".1", ".0");
        assertThat(listed("label=parity%3Deven%3Dyes&type=WordCount&since=1h")).containsExactly(".4", ".2", ".0");
        assertThat(listed("status=killed,failed&label=parity")).containsExactly(".3");
        assertThat(listed("search=+" + id.substring(2).toUpperCase(Locale.ROOT) + "+ITY%3Deve"))
                .containsExactly(".4", ".2", ".0");
        assertThat(listed("search=parity+absent")).isEmpty();
        assertThat(listed("endedSince=2999-01-01T00:00:00Z")).containsExactly(".4", ".2", ".1", ".0");
        assertThat(listed("since=2999-01-01T00:00:00Z")).isEmpty();
        IntStream.range(0, 5).forEach(i -> rest.post("/api/jobs/" + id + "." + i + "/cancel", ""));
    }

    private List<String> listed(String query) {
        List<String> suffixes = new ArrayList<>();
        String cursor = "";
        do {
            JsonNode page = rest.get("/api/jobs?name=" + id + "&" + query + "&cursor=" + cursor)
                    .json();
            page.get("jobs")
                    .forEach(job -> suffixes.add(job.get("jobId").asText().substring(id.length())));
            cursor = page.get("nextCursor").textValue();
        } while (cursor != null);
        return suffixes;
    }

    private static void assertProblem(Answer answer, int status, String detail) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        assertThat(answer.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
        assertThat(answer.json().get("detail").asText()).contains(detail);
    }
}
