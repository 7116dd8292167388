package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Bytes;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.RawRequest;
import dev.bobbin.model.request.RequestTypes;
import java.util.List;
import java.util.Optional;

/** The little that intake must know of a request, unchecked, to guess its size or let it past a full backlog. */
public record Glance(boolean makesRoom, String requestId, int steps, String runsTemplate) {
    private static final Glance UNREADABLE = new Glance(false, "", 0, "");
    private static final List<byte[]> SIGNS_OF_GROWTH =
            List.of("\"steps\"".getBytes(UTF_8), "\"template\"".getBytes(UTF_8));

    public static Glance at(RawRequest raw) {
        byte[] value = raw.value();
        if (value == null || value.length > Admission.MAX_REQUEST_BYTES) {
            return UNREADABLE;
        }
        try {
            JsonNode request = Wrappers.requestIn(raw);
            String type = request.path("type").asText();
            return new Glance(
                    type.equalsIgnoreCase(Admission.CANCEL) || type.equalsIgnoreCase(OperatorRequests.MAINTENANCE),
                    Texts.cap(request.path("requestId").asText(), 200),
                    Math.min(request.path("steps").size(), PipelineAdmission.MAX_STEPS),
                    type.equalsIgnoreCase(RequestTypes.RUN)
                            ? Texts.cap(request.path("template").asText(), 200)
                            : "");
        } catch (JobException e) {
            return UNREADABLE;
        }
    }

    /** False for nearly all requests that are one job of about their own size. It parses nothing. */
    public static boolean mayGrow(RawRequest raw) {
        byte[] value = raw.value();
        return value != null && SIGNS_OF_GROWTH.stream().anyMatch(sign -> Bytes.indexOf(value, sign) >= 0);
    }

    public Optional<JobId> templateIn(String tenant) {
        return JobId.isName(runsTemplate) ? Optional.of(new JobId(runsTemplate).within(tenant)) : Optional.empty();
    }

    public Optional<JobId> jobIdIn(String tenant) {
        return JobId.isName(requestId) ? Optional.of(new JobId(requestId).within(tenant)) : Optional.empty();
    }
}
