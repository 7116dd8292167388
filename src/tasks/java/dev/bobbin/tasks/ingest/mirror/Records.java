package dev.bobbin.tasks.ingest.mirror;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/** The form of ingest's own files: gzip, whose checksum shows damage, around a version and a series of records. */
public final class Records {
    private static final int VERSION = 2;

    /** Writes records, each after a call of {@link #next}. */
    public interface Content {
        void writeTo(DataOutputStream out) throws IOException;
    }

    /** Consumes one record. */
    public interface Reader {
        void read(DataInput in, int version) throws IOException;
    }

    private Records() {}

    public static DataOutput next(DataOutputStream out) throws IOException {
        out.writeBoolean(true);
        return out;
    }

    /** Closes the stream. */
    public static void write(OutputStream file, Content content) throws IOException {
        try (OutputStream closed = file;
                DataOutputStream out =
                        new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(closed, 8_192)))) {
            out.writeInt(VERSION);
            content.writeTo(out);
            out.writeBoolean(false);
        }
    }

    /** Closes the stream. Damage and an unknown version are a {@link ZipException} or an {@link EOFException}. */
    public static void read(InputStream file, Reader reader) throws IOException {
        try (InputStream closed = file;
                DataInputStream in = new DataInputStream(new BufferedInputStream(new GZIPInputStream(closed, 8_192)))) {
            int version = in.readInt();
            if (version < 1 || version > VERSION) {
                throw new ZipException("it has format version " + version + ", which needs a newer Bobbin");
            }
            while (in.readBoolean()) {
                reader.read(in, version);
            }
            if (in.read() >= 0) {
                throw new ZipException("it goes on after its end");
            }
        } catch (IllegalArgumentException | java.io.UTFDataFormatException e) {
            throw new ZipException(e.toString());
        }
    }
}
