package dev.bobbin.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.fs.FileSystem;

/** A tree of files with random words to be served, and the check that a copy equals it. */
record IngestData(String name, Path folder, Map<String, Integer> crcs) {
    /** The dataset is one of those that the option {@code --data} lists. */
    static IngestData named(String dataset, Path folder) throws IOException {
        return switch (dataset) {
            case "small" -> generate("2,000 of 1 to 64 KB", folder, 2_000, 100, 1 << 10, 64 << 10);
            case "few" -> generate("400 of 1 to 64 KB", folder, 400, 100, 1 << 10, 64 << 10);
            case "medium" -> generate("200 of 1 to 9 MB", folder, 200, 100, 1 << 20, 9 << 20);
            case "twenty" -> generate("20 of 49 MB", folder, 20, 20, 49 << 20, 49 << 20);
            case "large" -> generate("4 of 256 MB", folder, 4, 4, 256 << 20, 256 << 20);
            case "single" -> generate("1 of 977 MB", folder, 1, 1, 977 << 20, 977 << 20);
            default -> generate(dataset + " of 1 KB", folder, Integer.parseInt(dataset), 10_000, 1 << 10, 1 << 10);
        };
    }

    /** Sizes are spread evenly between the two given, and no folder holds over {@code perFolder} files. */
    private static IngestData generate(String name, Path folder, int files, int perFolder, int smallest, int largest)
            throws IOException {
        Random random = new Random(files);
        Map<String, Integer> crcs = new HashMap<>();
        byte[] chunk = new byte[Math.min(largest, 1 << 20)];
        for (int at = 0; at < chunk.length; at++) {
            chunk[at] = (byte) (random.nextInt(6) == 0 ? ' ' : 'a' + random.nextInt(26));
        }
        FileTime yesterday = FileTime.from(Instant.now().minus(Duration.ofDays(1)));
        for (int index = 0; index < files; index++) {
            String relative = "d" + index / perFolder + "/f" + index;
            Path file = folder.resolve(relative);
            Files.createDirectories(file.getParent());
            try (HashingOutputStream out = new HashingOutputStream(Hashing.crc32(), Files.newOutputStream(file))) {
                for (int left = random.nextInt(smallest, largest + 1); left > 0; left -= chunk.length) {
                    ByteBuffer.wrap(chunk)
                            .put("%016x\n".formatted(random.nextLong()).getBytes(US_ASCII));
                    out.write(chunk, 0, Math.min(left, chunk.length));
                }
                crcs.put(relative, out.hash().asInt());
            }
            Files.setLastModifiedTime(file, yesterday);
        }
        return new IngestData(name, folder, crcs);
    }

    /** Reads every byte of the copy back, then deletes it. */
    void checkAndDelete(FileSystem fs, org.apache.hadoop.fs.Path copy) throws IOException {
        crcs.entrySet().parallelStream().forEach(file -> {
            try (InputStream in = fs.open(new org.apache.hadoop.fs.Path(copy, file.getKey()))) {
                HashingOutputStream read = new HashingOutputStream(Hashing.crc32(), OutputStream.nullOutputStream());
                in.transferTo(read);
                assertThat(read.hash().asInt())
                        .as("the CRC of %s in %s", file.getKey(), copy)
                        .isEqualTo(file.getValue());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        fs.delete(copy, true);
    }
}
