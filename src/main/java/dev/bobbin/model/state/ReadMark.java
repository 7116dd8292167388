package dev.bobbin.model.state;

import dev.bobbin.model.request.Origin;

/** The furthest record of a request partition that has been decided on. */
public record ReadMark(long offset, long latestTimestamp) {
    public static final ReadMark NONE = new ReadMark(-1, -1);

    /** A record that is newer than all before it is new, even at an old offset: its log was cut and written again. */
    public boolean covers(Origin.Kafka record) {
        return record.offset() <= offset && record.timestamp() <= latestTimestamp;
    }

    /** Whether the record overtook one that failed to arrive. Its sender will send both again. */
    public boolean isBehind(Origin.Kafka record) {
        return record.follows() > offset;
    }

    public ReadMark advanceTo(Origin.Kafka record) {
        return new ReadMark(record.offset(), Math.max(latestTimestamp, record.timestamp()));
    }
}
