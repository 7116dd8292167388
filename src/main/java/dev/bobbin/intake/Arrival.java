package dev.bobbin.intake;

import dev.bobbin.admission.Envelopes;
import dev.bobbin.admission.Glance;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** A request that has been read from its topic, and waits for its turn to be forwarded. */
final class Arrival {
    private final Origin.Kafka origin;
    private final RawRequest raw;
    private final Runnable acknowledgement;
    private final boolean mayGrow;
    private @Nullable Glance glance;

    /** The acknowledgement runs once it is durable. */
    Arrival(ConsumerRecord<byte[], byte[]> record, String topicId, Runnable acknowledgement) {
        List<RawRequest.Header> headers = new ArrayList<>();
        record.headers().forEach(header -> headers.add(new RawRequest.Header(header.key(), header.value())));
        this.origin =
                new Origin.Kafka(record.topic(), topicId, record.partition(), record.offset(), record.timestamp(), -1);
        this.raw = RawRequest.capped(record.key(), record.value(), headers);
        this.acknowledgement = acknowledgement;
        this.mayGrow = Glance.mayGrow(raw);
    }

    long bytes() {
        return raw.size();
    }

    /** Whether it may be a pipeline or a template's run, which takes more room than its bytes show. */
    boolean mayGrow() {
        return mayGrow;
    }

    Glance glance() {
        if (glance == null) {
            glance = Glance.at(raw);
        }
        return glance;
    }

    /** {@code follows} is the offset of the record of its partition that is sent just before it, or -1. */
    Envelope sealed(String tenant, long follows) {
        Origin from = new Origin.Kafka(
                origin.topic(), origin.topicId(), origin.partition(), origin.offset(), origin.timestamp(), follows);
        return Envelopes.seal(tenant, from, raw, Map.of());
    }

    Origin.Kafka origin() {
        return origin;
    }

    void acknowledge() {
        acknowledgement.run();
    }
}
