package dev.bobbin.admission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.RawRequest;
import java.util.Optional;

/** The little that intake must know of a request, unchecked, to let it past a full backlog. */
public record Glance(boolean makesRoom, String requestId) {
    private static final Glance UNREADABLE = new Glance(false, "");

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
                    Texts.cap(request.path("requestId").asText(), 200));
        } catch (JobException e) {
            return UNREADABLE;
        }
    }

    public Optional<JobId> jobIdIn(String tenant) {
        return JobId.isName(requestId) ? Optional.of(new JobId(requestId).within(tenant)) : Optional.empty();
    }
}
