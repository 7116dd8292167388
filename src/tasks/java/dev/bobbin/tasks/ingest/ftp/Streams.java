package dev.bobbin.tasks.ingest.ftp;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Reads a part of a download. */
final class Streams {
    private Streams() {}

    /** Copies at most {@code length} bytes, and says whether the stream goes on after them. */
    static boolean copy(InputStream in, long length, OutputStream sink, byte[] buffer) throws IOException {
        for (long left = length; left > 0; ) {
            int count = in.read(buffer, 0, (int) Math.min(buffer.length, left));
            if (count < 0) {
                return false;
            }
            sink.write(buffer, 0, count);
            left -= count;
        }
        return in.read() >= 0;
    }
}
