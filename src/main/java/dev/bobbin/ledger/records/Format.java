package dev.bobbin.ledger.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.model.Texts;
import java.util.OptionalInt;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The version that every record of the ledger and of the commands topic carries. A reader ignores the keys, fields and
 * values that it does not know, so only a change that an older release would misread raises it.
 */
public final class Format {
    public static final String HEADER = "bobbin-format";
    public static final int VERSION = 2;

    private static final byte[] WRITTEN = {'0' + VERSION};

    private Format() {}

    public static ProducerRecord<byte[], byte[]> record(
            TopicPartition to, byte @Nullable [] key, byte @Nullable [] value) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(to.topic(), to.partition(), key, value);
        record.headers().add(HEADER, WRITTEN);
        return record;
    }

    /** Empty for a record that something else wrote here by mistake. One of a later version stops the reader. */
    public static OptionalInt versionOf(ConsumerRecord<byte[], byte[]> record) {
        Header header = record.headers().lastHeader(HEADER);
        if (header == null || header.value() == null) {
            Logger.getLogger(Format.class)
                    .warnf(
                            "Skipped offset %d of %s, which Bobbin did not write. Requests go to the requests topic.",
                            record.offset(), record.topic());
            return OptionalInt.empty();
        }
        int version = header.value().length == 1 ? header.value()[0] - '0' : 0;
        if (version < 1 || version > VERSION) {
            throw new IllegalStateException(
                    record.topic() + " holds format " + Texts.quote(new String(header.value(), UTF_8)) + " at offset "
                            + record.offset() + ", from a later release. Upgrade this replica.");
        }
        return OptionalInt.of(version);
    }
}
