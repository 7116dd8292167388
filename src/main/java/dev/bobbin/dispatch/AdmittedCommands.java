package dev.bobbin.dispatch;

import dev.bobbin.ledger.records.CommandRecords;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Envelope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** One poll of the commands topic, admitted a chunk at a time on every core. An admitted request can be many times as large. */
final class AdmittedCommands implements Iterator<Command> {
    private static final int CHUNK_BYTES = 256 << 10;

    private record Admitted(Command command, long offset) {}

    private final Iterator<ConsumerRecord<byte[], byte[]>> records;
    private final Function<Envelope, Command> admission;
    private final Deque<Admitted> ready = new ArrayDeque<>();
    private long endOfRead;

    AdmittedCommands(
            Iterable<ConsumerRecord<byte[], byte[]>> records, Function<Envelope, Command> admission, long firstOffset) {
        this.records = records.iterator();
        this.admission = admission;
        this.endOfRead = firstOffset;
    }

    @Override
    public boolean hasNext() {
        while (ready.isEmpty() && records.hasNext()) {
            admitChunk();
        }
        return !ready.isEmpty();
    }

    @Override
    public Command next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return ready.remove().command;
    }

    /** Of the first record that has not been handed out. */
    long nextOffset() {
        return ready.isEmpty() ? endOfRead : ready.element().offset;
    }

    private void admitChunk() {
        List<ConsumerRecord<byte[], byte[]>> chunk = new ArrayList<>();
        for (long bytes = 0; records.hasNext() && bytes < CHUNK_BYTES; ) {
            ConsumerRecord<byte[], byte[]> record = records.next();
            if (record.offset() < endOfRead) {
                throw new IllegalStateException(record.topic() + " starts again at offset " + record.offset());
            }
            chunk.add(record);
            bytes += Math.max(0, record.serializedValueSize());
            endOfRead = record.offset() + 1;
        }
        ready.addAll(chunk.parallelStream()
                .flatMap(record ->
                        CommandRecords.parse(record)
                                .map(admission)
                                .map(command -> new Admitted(command, record.offset()))
                                .stream())
                .toList());
    }
}
