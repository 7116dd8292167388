package dev.bobbin.kafka;

import com.google.common.io.CountingInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.utils.ByteUtils;
import org.jspecify.annotations.Nullable;

/** Copies a batch's records from their decompressed stream, and never holds more of one than its caps allow. */
final class RecordCutter {
    /** What a header counts towards its cap, besides its name and value. The same as in a dead letter. */
    private static final int HEADER_OVERHEAD = 32;

    /** An empty header is two bytes on the wire, but several objects in the consumer. */
    private static final int HEADER_HEAP_BYTES = 160;

    private static final byte[] FILLER_NAME = "bobbin-cut".getBytes(StandardCharsets.UTF_8);

    /** A record that was copied, and about how much of the heap it takes once the consumer has parsed it. */
    record Copied(int offsetDelta, long weight) {}

    private final CountingInputStream counted;
    private final DataInputStream in;
    private final RecordCaps caps;

    RecordCutter(InputStream records, RecordCaps caps) {
        this.counted = new CountingInputStream(records);
        this.in = new DataInputStream(counted);
        this.caps = caps;
    }

    /** Copies the next record, or passes over it and returns null if it comes before {@code firstOffsetDelta}. */
    @Nullable
    Copied copyNext(long firstOffsetDelta, DataOutputStream target) throws IOException {
        int size = ByteUtils.readVarint(in);
        long end = counted.getCount() + size;
        byte attributes = in.readByte();
        long timestampDelta = ByteUtils.readVarlong(in);
        int offsetDelta = ByteUtils.readVarint(in);
        if (offsetDelta < firstOffsetDelta) {
            skipTo(end);
            return null;
        }
        ByteArrayOutputStream record = new ByteArrayOutputStream(Math.min(size, caps.value()));
        DataOutputStream out = new DataOutputStream(record);
        out.writeByte(attributes);
        ByteUtils.writeVarlong(timestampDelta, out);
        ByteUtils.writeVarint(offsetDelta, out);
        write(readCut(ByteUtils.readVarint(in), caps.key()), out);
        write(readCut(ByteUtils.readVarint(in), caps.value()), out);
        int headers = copyHeaders(out);
        skipTo(end);
        ByteUtils.writeVarint(record.size(), target);
        record.writeTo(target);
        return new Copied(offsetDelta, record.size() + (long) headers * HEADER_HEAP_BYTES);
    }

    /** Keeps each header that still fits, so a trace id survives a huge neighbour. Returns how many it wrote. */
    private int copyHeaders(DataOutputStream target) throws IOException {
        int count = ByteUtils.readVarint(in);
        ByteArrayOutputStream headers = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(headers);
        int kept = 0;
        int room = caps.headers();
        for (int i = 0; i < count && room >= HEADER_OVERHEAD; i++) {
            int nameLength = ByteUtils.readVarint(in);
            byte[] name = readCut(nameLength, room);
            int valueLength = ByteUtils.readVarint(in);
            byte[] value = readCut(valueLength, room);
            long size = (long) HEADER_OVERHEAD + nameLength + Math.max(valueLength, 0);
            if (size <= room) {
                write(name, out);
                write(value, out);
                room -= (int) size;
                kept++;
            }
        }
        if (kept < count) {
            // One header that is over the cap stands for all that were dropped.
            write(FILLER_NAME, out);
            write(new byte[caps.headers() + 1], out);
            kept++;
        }
        ByteUtils.writeVarint(kept, target);
        headers.writeTo(target);
        return kept;
    }

    private byte @Nullable [] readCut(int length, int cap) throws IOException {
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[Math.min(length, cap + 1)];
        in.readFully(bytes);
        in.skipNBytes(length - bytes.length);
        return bytes;
    }

    private void skipTo(long end) throws IOException {
        if (counted.getCount() > end) {
            throw new IOException("A record is longer than it says");
        }
        in.skipNBytes(end - counted.getCount());
    }

    private static void write(byte @Nullable [] bytes, DataOutputStream out) throws IOException {
        ByteUtils.writeVarint(bytes == null ? -1 : bytes.length, out);
        if (bytes != null) {
            out.write(bytes);
        }
    }
}
