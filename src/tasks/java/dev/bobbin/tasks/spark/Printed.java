package dev.bobbin.tasks.spark;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.commons.io.output.TeeOutputStream;

/** A copy of all that this JVM prints, on either stream, in one. Printing never waits for its reader. */
final class Printed extends OutputStream {
    private static final byte[] END = {};

    private final BlockingQueue<byte[]> pieces = new LinkedBlockingQueue<>();
    private volatile boolean ended;

    /** Call it before the logging starts, which keeps the streams that it finds. */
    void capture() throws IOException {
        System.setOut(new PrintStream(new TeeOutputStream(System.out, this), true, "UTF-8"));
        System.setErr(new PrintStream(new TeeOutputStream(System.err, this), true, "UTF-8"));
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
        if (length > 0 && !ended) {
            pieces.add(Arrays.copyOfRange(bytes, from, from + length));
        }
    }

    /** Not {@link #close}, which a driver that closes its own output would call. */
    void end() {
        ended = true;
        pieces.add(END);
    }

    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing newer.
    InputStream read() {
        return new SequenceInputStream(new Enumeration<InputStream>() {
            private boolean more = true;
            // The stream asks for its first piece when it is made, and must not wait then.
            private boolean first = true;

            @Override
            public boolean hasMoreElements() {
                return more;
            }

            @Override
            public InputStream nextElement() {
                byte[] piece = END;
                try {
                    piece = first ? END : pieces.take();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
                more = first || piece.length > 0;
                first = false;
                return new ByteArrayInputStream(piece);
            }
        });
    }
}
