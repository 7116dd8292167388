package dev.bobbin.tasks.ingest.sftp;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.sftp.client.SftpClient.Handle;
import org.apache.sshd.sftp.client.SftpClient.OpenMode;
import org.apache.sshd.sftp.client.impl.SftpAckData;
import org.apache.sshd.sftp.common.SftpException;
import org.jspecify.annotations.Nullable;

/**
 * Reads ranges of files over one channel, with many reads in flight. The last read asks for the byte after the range,
 * to learn whether the file goes on. A small file takes three round trips: open, read and close. With OpenSSH it takes
 * two, because the close can be sent right behind the reads.
 */
final class RangeReader {
    private static final int SMALLEST_READ = 8 * 1024;

    private final SftpChannel sftp;
    private final ReadAhead readAhead = new ReadAhead();
    private boolean closesEarly;

    RangeReader(SftpChannel sftp) {
        this.sftp = sftp;
        this.closesEarly = sftp.worksInOrder();
    }

    /** As {@link dev.bobbin.tasks.ingest.remote.RemoteServer#read}. */
    boolean read(String file, long offset, long length, OutputStream sink) throws IOException {
        if (length >= CipherWarmUp.WORTHWHILE_BYTES) {
            CipherWarmUp.once();
        }
        long askedAt = System.nanoTime();
        Range range = new Range(sftp.open(file, OpenMode.Read), offset, offset + length);
        readAhead.opened(askedAt, System.nanoTime());
        boolean goesOn;
        try {
            goesOn = range.copyTo(sink);
        } catch (SftpException refusal) {
            sftp.skipReply(range.close());
            throw refusal;
        }
        sftp.awaitClosed(range.close());
        return goesOn;
    }

    private final class Range {
        private final Handle handle;
        private final long end;
        private final Deque<SftpAckData> inFlight = new ArrayDeque<>();
        private long askedUpTo;
        private int shortRead = Integer.MAX_VALUE;
        private @Nullable Integer closeRequest;

        Range(Handle handle, long start, long end) {
            this.handle = handle;
            this.askedUpTo = start;
            this.end = end;
        }

        boolean copyTo(OutputStream sink) throws IOException {
            while (true) {
                askAhead();
                SftpAckData read = inFlight.remove();
                Buffer data = sftp.awaitData(read);
                int count = data == null ? 0 : data.available();
                if (data == null || count == 0 || read.offset == end) {
                    return count > 0;
                }
                sink.write(data.array(), data.rpos(), count);
                readAhead.took(count, System.nanoTime());
                if (count < read.length) {
                    // The rest of a short read can be asked for only while the file is open.
                    closesEarly = false;
                    if (closeRequest != null) {
                        return false;
                    }
                    shortRead = Math.min(shortRead, Math.max(SMALLEST_READ, count));
                    inFlight.addFirst(sftp.sendRead(handle, read.offset + count, read.length - count));
                }
            }
        }

        private void askAhead() throws IOException {
            int size =
                    Math.min(shortRead, readAhead.suitsLargeReads() ? sftp.largestRead() : SftpChannel.PORTABLE_READ);
            long awaited = inFlight.isEmpty() ? askedUpTo : inFlight.element().offset;
            long limit = awaited + readAhead.bytes();
            if (askedUpTo - awaited > readAhead.bytes() / 2) {
                // Several requests in one packet cost both sides less than a packet for each reply.
                return;
            }
            while (askedUpTo <= end && askedUpTo < limit) {
                int length = askedUpTo == end ? 1 : (int) Math.min(size, end - askedUpTo);
                inFlight.add(sftp.sendRead(handle, askedUpTo, length));
                askedUpTo += length;
            }
            if (askedUpTo > end && closesEarly && closeRequest == null) {
                closeRequest = sftp.sendClose(handle);
            }
        }

        /** Returns the request to close the file, whose reply is then the only one outstanding. */
        int close() throws IOException {
            for (SftpAckData unwanted : inFlight) {
                sftp.skipReply(unwanted.id);
            }
            return closeRequest == null ? sftp.sendClose(handle) : closeRequest;
        }
    }
}
