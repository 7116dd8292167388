package dev.bobbin.ledger.records;

import dev.bobbin.model.Json;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.request.RawRequest;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** An {@link Envelope} as a record of the commands topic: the request's own key and value, and the rest in a header. */
public final class CommandRecords {
    private static final String HEADER = "bobbin-envelope";

    private CommandRecords() {}

    public static ProducerRecord<byte[], byte[]> of(TopicPartition commands, Envelope envelope) {
        RawRequest raw = envelope.raw();
        ProducerRecord<byte[], byte[]> record = Format.record(commands, raw.key(), raw.value());
        record.headers().add(HEADER, Json.write(with(envelope, null, null)));
        return record;
    }

    public static Optional<Envelope> parse(ConsumerRecord<byte[], byte[]> record) {
        OptionalInt version = Format.versionOf(record);
        if (version.isEmpty()) {
            return Optional.empty();
        }
        if (version.getAsInt() == 1) {
            return Optional.of(VersionOne.command(record.value()));
        }
        // A record without the header is a kind of command that a later release has added.
        return Optional.ofNullable(record.headers().lastHeader(HEADER))
                .map(Header::value)
                .map(json -> with(Json.read(json, Envelope.class), record.key(), record.value()));
    }

    private static Envelope with(Envelope envelope, byte @Nullable [] key, byte @Nullable [] value) {
        RawRequest raw = new RawRequest(
                key, value, envelope.raw().headers(), envelope.raw().truncated());
        return new Envelope(envelope.tenant(), envelope.origin(), raw, envelope.implied(), envelope.refusal());
    }
}
