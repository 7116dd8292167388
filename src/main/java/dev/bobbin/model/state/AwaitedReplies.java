package dev.bobbin.model.state;

import dev.bobbin.model.request.ReplyAddress;
import java.util.List;
import java.util.Map;

/** The senders who get an active job's result on their reply topics, oldest first. */
public record AwaitedReplies(List<Recipient> recipients) {
    /** The headers are those of the sender's own request, with its correlation id. */
    public record Recipient(ReplyAddress address, Map<String, String> headers) {}
}
