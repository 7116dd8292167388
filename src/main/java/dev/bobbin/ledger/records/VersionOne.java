package dev.bobbin.ledger.records;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import dev.bobbin.model.state.Group;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Wait;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the jobs and the commands that release 0.1.0 stored. Its other records have kept their form. */
public final class VersionOne {
    private VersionOne() {}

    static JobState job(byte[] json) {
        ObjectNode job = Json.read(json, ObjectNode.class);
        ObjectNode submission = (ObjectNode) job.get("submission");
        Set<String> dependencies = new HashSet<>();
        if (submission.get("request") instanceof ObjectNode request) {
            String tenant = new JobId(submission.get("jobId").asText()).tenant();
            request.get("after")
                    .forEach(id -> dependencies.add(
                            submission.get("substitutes").path(id.asText()).asText(id.asText())));
            if (request.get("spec").hasNonNull("inputFrom")) {
                request.put(
                        "inputFrom",
                        new JobId(request.at("/spec/inputFrom").asText())
                                .within(tenant)
                                .value());
            }
            if (submission.has("rerunOf")) {
                submission.putPOJO(
                        "group", groupOf(submission, request.get("fingerprint").asText()));
            }
        }
        ArrayNode waits = job.putArray("waits");
        job.get("waitingFor").forEach(text -> waits.addPOJO(waitOf(text.asText(), job, dependencies)));
        for (JsonNode attempt : job.get("attempts")) {
            if (attempt.get("launch") instanceof ObjectNode launch) {
                upgradeLaunch(launch);
            }
        }
        return Json.read(Json.write(job), JobState.class);
    }

    private static Wait waitOf(String text, JsonNode job, Set<String> dependencies) {
        if (job.get("status").asText().equals(JobStatus.PENDING.name())) {
            return dependencies.contains(text) ? new Wait.Success(new JobId(text)) : new Wait.Turn(new JobId(text));
        }
        return job.has("retryTime")
                ? new Wait.Retry(Instant.parse(job.get("retryTime").asText()))
                : new Wait.Outage(text);
    }

    private static void upgradeLaunch(ObjectNode launch) {
        Launch.Runner started = launch.has("applicationId") ? Launch.Runner.YARN : Launch.Runner.LOCAL;
        launch.putPOJO("runner", launch.path("idle").asBoolean() ? Launch.Runner.NONE : started);
        launch.put("handle", launch.path("applicationId").asText());
    }

    /** The jobs of one rerun had its fingerprint and its time in common. */
    static String groupKey(String fingerprint, String time) {
        return fingerprint + "@" + time;
    }

    /** The fingerprint was a hash of the rerun's fields. Only its first job can be the subject of a repeat. */
    private static Group groupOf(JsonNode submission, String fingerprint) {
        JobId original = new JobId(submission.get("rerunOf").asText());
        Action.Rerun startedBy = Stream.of(false, true)
                .flatMap(downstream ->
                        Stream.of(false, true).map(force -> new Action.Rerun(original, downstream, force)))
                .filter(rerun -> Hashing.sha256()
                        .hashBytes(Json.write(List.of("rerun", original, rerun.downstream(), rerun.force())))
                        .toString()
                        .startsWith(fingerprint))
                .findFirst()
                .orElse(new Action.Rerun(original, true, false));
        return new Group(groupKey(fingerprint, submission.get("time").asText()), startedBy);
    }

    /** A command had been admitted already. Its bytes are admitted again, with what its REST path stood for. */
    public static Envelope command(byte[] json) {
        JsonNode command = Json.read(json, JsonNode.class);
        JsonNode action = command.get("action");
        Origin origin = Json.MAPPER.convertValue(command.get("origin"), Origin.class);
        RawRequest raw = Json.MAPPER.convertValue(command.get("raw"), RawRequest.class);
        Map<String, String> implied = new HashMap<>();
        if (command.hasNonNull("type") && !action.has("error")) {
            implied.put("type", command.get("type").asText());
            // The body may have named the job without its tenant, and must not then be contradicted.
            if (action.has("target")
                    && !Json.read(requireNonNull(raw.value()), JsonNode.class).hasNonNull("jobId")) {
                implied.put("jobId", action.get("target").asText());
            }
        }
        JobError refusal = action.has("error") ? Json.MAPPER.convertValue(action.get("error"), JobError.class) : null;
        return new Envelope(command.get("tenant").asText(), origin, raw, implied, refusal);
    }
}
