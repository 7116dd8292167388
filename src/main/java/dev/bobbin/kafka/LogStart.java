package dev.bobbin.kafka;

import com.google.common.base.Splitter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The record that a partition once began with. It stands in for a topic id on brokers before Kafka 2.8, which have none.
 *
 * @param generation one more than that of the last topic of this name
 * @param timestamp negative if the partition was empty
 */
public record LogStart(String topic, long generation, long offset, long timestamp) {
    public static final Comparator<LogStart> BY_AGE =
            Comparator.comparingLong(LogStart::generation).thenComparingLong(LogStart::timestamp);

    /** Empty for an id that a broker gave. */
    public static Optional<LogStart> parse(String id) {
        List<String> parts = Splitter.on('~').splitToList(id);
        return parts.size() == 4
                ? Optional.of(new LogStart(
                        parts.get(0),
                        Long.parseLong(parts.get(1)),
                        Long.parseLong(parts.get(2)),
                        Long.parseLong(parts.get(3))))
                : Optional.empty();
    }

    public String id() {
        return topic + "~" + generation + "~" + offset + "~" + timestamp;
    }

    /** A log's start only moves forward, so one that starts earlier, or there with another record, is a new topic's. */
    public boolean isSameLogAs(LogStart now) {
        return now.offset > offset || (now.offset == offset && (timestamp < 0 || now.timestamp == timestamp));
    }

    public LogStart following(LogStart deleted) {
        return new LogStart(topic, deleted.generation + 1, offset, timestamp);
    }
}
