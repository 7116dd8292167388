package dev.bobbin.model.request;

import dev.bobbin.model.JobError;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request on its way through the commands topic: its bytes with any password masked, and what only the edge knows.
 *
 * @param implied the fields that a REST path stands for
 * @param refusal why it must be rejected, where the masked bytes no longer show that
 */
public record Envelope(
        String tenant,
        Origin origin,
        RawRequest raw,
        Map<String, String> implied,
        @Nullable JobError refusal) {}
