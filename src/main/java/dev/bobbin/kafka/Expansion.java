package dev.bobbin.kafka;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.record.DefaultRecordBatch;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.RecordBatch;
import org.apache.kafka.common.record.Records;
import org.apache.kafka.common.utils.BufferSupplier;

/**
 * Turns the compressed batches of one fetch response into uncompressed ones, until its budget is spent. The last record
 * may exceed the budget, so every response makes progress. The consumer fetches again what is left out.
 */
final class Expansion {
    private static final int HEADER_BYTES = DefaultRecordBatch.RECORD_BATCH_OVERHEAD;
    private static final int ATTRIBUTES_OFFSET = DefaultRecordBatch.CRC_OFFSET + Integer.BYTES;
    private static final int CODEC_BITS = 0b111;

    private final RecordCaps caps;
    private final BufferSupplier buffers = BufferSupplier.create();
    private long budget;

    Expansion(RecordCaps caps, long budget) {
        this.caps = caps;
        this.budget = budget;
    }

    /** One partition's records from {@code fetchOffset} on. There are none if other partitions took the budget. */
    MemoryRecords expand(MemoryRecords fetched, long fetchOffset) {
        List<ByteBuffer> batches = new ArrayList<>();
        ByteBuffer source = fetched.buffer();
        int position = source.position();
        try {
            for (RecordBatch batch : fetched.batches()) {
                if (budget <= 0) {
                    break;
                }
                ByteBuffer bytes = source.slice(position, batch.sizeInBytes());
                position += batch.sizeInBytes();
                if (batch.isCompressed() && batch instanceof DefaultRecordBatch compressed) {
                    batches.add(decompress(compressed, bytes, fetchOffset));
                } else {
                    batches.add(bytes);
                    // A compressed batch in a format from before Kafka 0.11 is left to the consumer, one at a time.
                    budget = batch.isCompressed() ? 0 : budget - batch.sizeInBytes();
                }
            }
        } catch (IOException | KafkaException | IllegalArgumentException damaged) {
            // The sound batches are delivered first. Once the damaged one is next, the consumer reports it.
            if (batches.isEmpty()) {
                return fetched;
            }
        }
        ByteBuffer joined = ByteBuffer.allocate(
                batches.stream().mapToInt(ByteBuffer::remaining).sum());
        batches.forEach(joined::put);
        return MemoryRecords.readableRecords(joined.flip());
    }

    private ByteBuffer decompress(DefaultRecordBatch batch, ByteBuffer bytes, long fetchOffset) throws IOException {
        // The copy gets a new checksum, which must not vouch for damaged bytes.
        batch.ensureValid();
        // The header is kept, and with it the producer, the transaction, the leader epoch and the bases of the deltas.
        byte[] header = new byte[HEADER_BYTES];
        bytes.get(0, header);
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(plain);
        out.write(header);
        int unread = bytes.getInt(DefaultRecordBatch.RECORDS_COUNT_OFFSET);
        int count = 0;
        int lastOffsetDelta = 0;
        if (unread > 0) {
            try (InputStream records = batch.recordInputStream(buffers)) {
                RecordCutter cutter = new RecordCutter(records, caps);
                for (; unread > 0 && budget > 0; unread--) {
                    RecordCutter.Copied copied = cutter.copyNext(fetchOffset - batch.baseOffset(), out);
                    if (copied != null) {
                        count++;
                        lastOffsetDelta = copied.offsetDelta();
                        budget -= copied.weight();
                    }
                }
            }
        }
        ByteBuffer result = ByteBuffer.wrap(plain.toByteArray());
        // The consumer goes on after a batch's last offset. A whole batch keeps its own, which compaction may have
        // left beyond its last record.
        if (unread > 0) {
            result.putInt(DefaultRecordBatch.LAST_OFFSET_DELTA_OFFSET, lastOffsetDelta);
        }
        return sealed(result, count);
    }

    private static ByteBuffer sealed(ByteBuffer batch, int count) {
        batch.putInt(Records.SIZE_OFFSET, batch.limit() - Records.LOG_OVERHEAD);
        batch.putShort(ATTRIBUTES_OFFSET, (short) (batch.getShort(ATTRIBUTES_OFFSET) & ~CODEC_BITS));
        batch.putInt(DefaultRecordBatch.RECORDS_COUNT_OFFSET, count);
        CRC32C checksum = new CRC32C();
        checksum.update(batch.duplicate().position(ATTRIBUTES_OFFSET));
        return batch.putInt(DefaultRecordBatch.CRC_OFFSET, (int) checksum.getValue());
    }
}
