package dev.bobbin.model.request;

import dev.bobbin.model.JobId;
import org.jspecify.annotations.Nullable;

/**
 * A request as admission hands it to the decider.
 *
 * @param requestId a valid id, unless the action is a rejection
 * @param type the request's type, where it is a known one
 * @param replyTo a reply topic that the tenant may use
 */
public record Command(
        String tenant,
        Origin origin,
        RawRequest raw,
        @Nullable String requestId,
        @Nullable String type,
        Action action,
        @Nullable ReplyAddress replyTo) {
    public Command(
            String tenant,
            Origin origin,
            RawRequest raw,
            @Nullable String requestId,
            @Nullable String type,
            Action action) {
        this(tenant, origin, raw, requestId, type, action, null);
    }

    public @Nullable String sender() {
        return origin.sender();
    }

    /** The id of the job that this command starts. */
    public JobId newJobId() {
        return jobIdOf(tenant, origin, requestId);
    }

    public static JobId jobIdOf(String tenant, Origin origin, @Nullable String requestId) {
        return (requestId == null ? JobId.generated("job", origin.seed()) : new JobId(requestId)).within(tenant);
    }

    public JobId rejectionId() {
        return JobId.generated("rejected", origin.seed()).within(tenant);
    }
}
