package dev.bobbin.tasks.text.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.bzip2.CBZip2OutputStream;

/** Makes archives and compressed files. A name that ends in a slash is a folder. */
public final class Packing {
    private final Map<String, byte[]> members = new LinkedHashMap<>();

    public static Packing of(String name, Object content) {
        return new Packing().and(name, content);
    }

    /** The content is bytes, or text to write as UTF-8. */
    public Packing and(String name, Object content) {
        members.put(
                name,
                content instanceof byte[] bytes ? bytes : content.toString().getBytes(UTF_8));
        return this;
    }

    /** The format is a suffix: zip, tar, or tar and a compression's. */
    public byte[] as(String format) throws IOException {
        return switch (format) {
            case "zip" -> zip(UTF_8);
            case "tar" -> tar();
            default -> compress(format.substring("tar.".length()), tar());
        };
    }

    /** Every third member is stored, and the others have their sizes after them. */
    public byte[] zip(Charset names) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes, names)) {
            int index = 0;
            for (Map.Entry<String, byte[]> member : members.entrySet()) {
                ZipEntry entry = new ZipEntry(member.getKey());
                entry.setTime(0);
                if (++index % 3 == 0) {
                    CRC32 checksum = new CRC32();
                    checksum.update(member.getValue());
                    entry.setMethod(ZipEntry.STORED);
                    entry.setSize(member.getValue().length);
                    entry.setCrc(checksum.getValue());
                }
                zip.putNextEntry(entry);
                zip.write(member.getValue());
            }
        }
        return bytes.toByteArray();
    }

    private byte[] tar() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes, "UTF-8")) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            tar.setAddPaxHeadersForNonAsciiNames(members.size() % 2 == 0);
            for (Map.Entry<String, byte[]> member : members.entrySet()) {
                TarArchiveEntry entry = new TarArchiveEntry(member.getKey());
                entry.setModTime(0);
                entry.setSize(member.getValue().length);
                tar.putArchiveEntry(entry);
                tar.write(member.getValue());
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    /** {@code tool.lz4} is the lz4 tool's format, and {@code lz4} is Hadoop's. */
    public static byte[] compress(String suffix, byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (suffix.equals("bz2")) {
            bytes.writeBytes("BZ".getBytes(UTF_8));
        }
        try (OutputStream out =
                switch (suffix) {
                    case "gz" -> new GZIPOutputStream(bytes);
                    case "bz2" -> new CBZip2OutputStream(bytes, 1);
                    case "xz" -> new org.tukaani.xz.XZOutputStream(bytes, new org.tukaani.xz.LZMA2Options(0));
                    case "zst" -> new com.github.luben.zstd.ZstdOutputStream(bytes).setChecksum(true);
                    case "tool.lz4" ->
                        new net.jpountz.lz4.LZ4FrameOutputStream(
                                bytes, net.jpountz.lz4.LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB);
                    case "sz" -> new org.xerial.snappy.SnappyFramedOutputStream(bytes);
                    default ->
                        new CompressionCodecFactory(new Configuration())
                                .getCodec(new org.apache.hadoop.fs.Path("a." + suffix))
                                .createOutputStream(bytes);
                }) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }
}
