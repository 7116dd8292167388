package dev.bobbin.ledger.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.model.Texts;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The version that every record of the ledger and of the commands topic carries. */
public final class Format {
    static final String HEADER = "bobbin-format";

    private static final byte[] VERSION = {'1'};

    private Format() {}

    public static ProducerRecord<byte[], byte[]> record(
            TopicPartition to, @Nullable String key, byte @Nullable [] json) {
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(to.topic(), to.partition(), key == null ? null : key.getBytes(UTF_8), json);
        record.headers().add(HEADER, VERSION);
        return record;
    }

    /** False for a record that something else wrote here by mistake. One from a later release stops the reader. */
    public static boolean isBobbins(ConsumerRecord<byte[], byte[]> record) {
        Header header = record.headers().lastHeader(HEADER);
        if (header == null || header.value() == null) {
            Logger.getLogger(Format.class)
                    .warnf(
                            "Skipped offset %d of %s, which Bobbin did not write. Requests go to the requests topic.",
                            record.offset(), record.topic());
            return false;
        }
        if (!Arrays.equals(header.value(), VERSION)) {
            throw new IllegalStateException(
                    record.topic() + " holds format " + Texts.quote(new String(header.value(), UTF_8)) + " at offset "
                            + record.offset() + ", from a later release. Upgrade this replica.");
        }
        return true;
    }
}
