package dev.bobbin.tasks.wordcount;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/** Sorted words in a temporary file, which has no name once it is open: not even a crash leaves it behind. */
final class SortedRun implements Closeable {
    private static final int BATCH_BYTES = 32 * 1024;

    /** The JDK keeps, for each thread, a native buffer as large as the largest transfer. */
    private static final int TRANSFER_BYTES = 2 * BATCH_BYTES;

    private final FileChannel file;
    private long size;
    private int largestBatch;

    SortedRun(WordCursor words) throws IOException {
        file = FileChannel.open(Files.createTempFile("bobbin-words", null), READ, WRITE, DELETE_ON_CLOSE);
        try {
            DataOutputStream out = new DataOutputStream(
                    new java.io.BufferedOutputStream(Channels.newOutputStream(file), TRANSFER_BYTES));
            WordBatch batch = new WordBatch();
            while (words.next()) {
                batch.add(words);
                if (batch.size() >= BATCH_BYTES) {
                    write(batch, out);
                    batch = new WordBatch();
                }
            }
            write(batch, out);
            out.writeInt(0);
            out.flush();
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    long size() {
        return size;
    }

    /** The memory that reading it takes. */
    int largestBatch() {
        return largestBatch;
    }

    WordCursor words() throws IOException {
        DataInputStream in = new DataInputStream(Channels.newInputStream(file.position(0)));
        return new WordBatch.Reader() {
            @Override
            int nextBatch() throws IOException {
                int batch = in.readInt();
                byte[] room = room(batch);
                for (int at = 0; at < batch; at += TRANSFER_BYTES) {
                    in.readFully(room, at, Math.min(TRANSFER_BYTES, batch - at));
                }
                return batch;
            }
        };
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void write(WordBatch batch, DataOutputStream out) throws IOException {
        out.writeInt(batch.size());
        for (int at = 0; at < batch.size(); at += TRANSFER_BYTES) {
            out.write(batch.bytes(), at, Math.min(TRANSFER_BYTES, batch.size() - at));
        }
        size += batch.size();
        largestBatch = Math.max(largestBatch, batch.size());
    }
}
