package dev.bobbin.tasks.ingest;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Takes a range's bytes to its temporary file. Its faults are unchecked, so that none is blamed on the server. */
final class Sink extends OutputStream {
    private final OutputStream file;
    private final Meter meter;
    private final @Nullable MessageDigest digest;
    private final CRC32 crc = new CRC32();
    private long count;

    Sink(OutputStream file, Meter meter, @Nullable MessageDigest digest) {
        this.file = file;
        this.meter = meter;
        this.digest = digest;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            meter.pass(length);
            file.write(bytes, offset, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UncheckedIOException(new InterruptedIOException());
        }
        crc.update(bytes, offset, length);
        if (digest != null) {
            digest.update(bytes, offset, length);
        }
        count += length;
    }

    long count() {
        return count;
    }

    int crc() {
        return (int) crc.getValue();
    }
}
