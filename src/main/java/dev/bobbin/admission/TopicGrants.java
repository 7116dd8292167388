package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import dev.bobbin.kafka.ReplyTopics;
import dev.bobbin.kafka.TopicSettings;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.ReplyAddress;
import jakarta.inject.Singleton;
import java.util.Optional;

/** The last step of admission: what the operator's lists of topics allow a Kafka record. */
@Singleton
public final class TopicGrants {
    private static final String REPLY_TOPIC = "kafka_replyTopic";
    private static final String REPLY_PARTITION = "kafka_replyPartition";

    private final ReplyTopics replyTopics;
    private final TopicSettings settings;

    public TopicGrants(ReplyTopics replyTopics, TopicSettings settings) {
        this.replyTopics = replyTopics;
        this.settings = settings;
    }

    /** Adds the command's reply address, or makes it a rejection. A rejection is sent to an allowed address too. */
    public Command check(Command command) {
        if (!(command.origin() instanceof Origin.Kafka origin)) {
            return command;
        }
        Action action = command.action();
        ReplyAddress replyTo = null;
        try {
            replyTo = replyAddressOf(command).orElse(null);
            if (action instanceof Action.SetMaintenance && !settings.isAdmin(origin.topic())) {
                throw new JobException(
                        ErrorCode.FORBIDDEN,
                        "Maintenance is for admins, and " + origin.topic() + " is not in bobbin.topics.admin."
                                + " Use a topic that is, or `bobbin maintenance`.");
            }
        } catch (JobException e) {
            action = new Action.Reject(e.error(), action.naming(), null, action.dryRun());
        }
        return new Command(
                command.tenant(), origin, command.raw(), command.requestId(), command.type(), action, replyTo);
    }

    private Optional<ReplyAddress> replyAddressOf(Command command) {
        return command.raw().header(REPLY_TOPIC).map(name -> {
            String topic = new String(name, UTF_8);
            replyTopics.refusalOf(command.tenant(), topic).ifPresent(error -> {
                throw new JobException(error);
            });
            return new ReplyAddress(
                    topic,
                    command.raw()
                            .header(REPLY_PARTITION)
                            .map(TopicGrants::partition)
                            .orElse(null));
        });
    }

    /** Spring writes four bytes, and people write digits. Four digits read as bytes would be over 800 million. */
    private static int partition(byte[] header) {
        Integer number = Ints.tryParse(new String(header, UTF_8));
        if (number == null && header.length == Integer.BYTES) {
            number = Ints.fromByteArray(header);
        }
        if (number == null || number < 0) {
            throw JobException.invalid("The header " + REPLY_PARTITION
                    + " must be a partition's number: four bytes, big-endian, or decimal digits.");
        }
        return number;
    }
}
