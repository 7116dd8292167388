package dev.bobbin.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.fs.FileSystem;

/** A tree of random files to be served, and the check that a copy equals it. */
record IngestData(String name, Path folder, Map<String, Integer> crcs) {
    /** Sizes are spread evenly between the two given, and no folder holds over {@code perFolder} files. */
    static IngestData generate(String name, Path folder, int files, int perFolder, int smallest, int largest)
            throws IOException {
        Random random = new Random(files);
        Map<String, Integer> crcs = new HashMap<>();
        byte[] chunk = new byte[Math.min(largest, 1 << 20)];
        random.nextBytes(chunk);
        FileTime yesterday = FileTime.from(Instant.now().minus(Duration.ofDays(1)));
        for (int index = 0; index < files; index++) {
            String relative = "d" + index / perFolder + "/f" + index;
            Path file = folder.resolve(relative);
            Files.createDirectories(file.getParent());
            try (HashingOutputStream out = new HashingOutputStream(Hashing.crc32(), Files.newOutputStream(file))) {
                for (int left = random.nextInt(smallest, largest + 1); left > 0; left -= chunk.length) {
                    java.nio.ByteBuffer.wrap(chunk).putLong(random.nextLong());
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
