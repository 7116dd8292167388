package dev.bobbin.kafka;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.util.Iterator;
import java.util.function.Supplier;
import org.apache.kafka.common.network.TransferableChannel;
import org.apache.kafka.common.record.AbstractRecords;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.MutableRecordBatch;
import org.apache.kafka.common.record.Records;
import org.apache.kafka.common.utils.AbstractIterator;
import org.jspecify.annotations.Nullable;

/**
 * Records that are made when the consumer first reads them. A response arrives under a lock that heartbeats need, and
 * passing over a gigabyte there could cost the consumer its place in the group.
 */
final class DeferredRecords extends AbstractRecords {
    private final Supplier<MemoryRecords> records;

    /** {@code records} must give the same answer each time. */
    DeferredRecords(Supplier<MemoryRecords> records) {
        this.records = records;
    }

    @Override
    public Iterable<MutableRecordBatch> batches() {
        return this::batchIterator;
    }

    @Override
    public AbstractIterator<MutableRecordBatch> batchIterator() {
        Supplier<Iterator<MutableRecordBatch>> batches =
                Suppliers.memoize(() -> records.get().batchIterator());
        return new AbstractIterator<>() {
            @Override
            protected @Nullable MutableRecordBatch makeNext() {
                return batches.get().hasNext() ? batches.get().next() : allDone();
            }
        };
    }

    @Override
    public int sizeInBytes() {
        return records.get().sizeInBytes();
    }

    @Override
    public Records slice(int position, int size) {
        return records.get().slice(position, size);
    }

    @Override
    public int writeTo(TransferableChannel channel, int position, int length) throws IOException {
        return records.get().writeTo(channel, position, length);
    }
}
