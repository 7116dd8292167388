package dev.bobbin.jobtype.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Funnels;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.bobbin.jobtype.jar.ArtifactCache;
import jakarta.inject.Singleton;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Puts Spark's jars and PySpark on the cluster as one archive in the cache, named for its content. Each node then
 * downloads and unpacks it once, for all jobs and all replicas.
 */
@Singleton
final class SparkLibraries {
    private final ArtifactCache cache;
    private List<String> hashedFiles = List.of();
    private String hash = "";

    SparkLibraries(ArtifactCache cache) {
        this.cache = cache;
    }

    URI upload(Distribution spark, Instant neededUntil) throws IOException {
        List<String> files = describe(spark);
        return cache.entry("spark " + hashOf(spark, files), ".zip", neededUntil, out -> {
            ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out, 1 << 16));
            // They are compressed already.
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (Path file : spark.libraries()) {
                zip.putNextEntry(new ZipEntry(file.getFileName().toString()));
                Files.copy(file, zip);
            }
            zip.finish();
            zip.flush();
            if (!describe(spark).equals(files)) {
                throw new IOException(spark.home() + " changed while it was being copied");
            }
        });
    }

    private synchronized String hashOf(Distribution spark, List<String> files) throws IOException {
        if (!files.equals(hashedFiles)) {
            Hasher content = Hashing.sha256().newHasher();
            for (Path file : spark.libraries()) {
                content.putString(file.getFileName() + "\n", UTF_8);
                Files.copy(file, Funnels.asOutputStream(content));
            }
            hash = content.hash().toString();
            hashedFiles = files;
        }
        return hash;
    }

    private static List<String> describe(Distribution spark) throws IOException {
        List<String> files = new ArrayList<>();
        for (Path file : spark.libraries()) {
            BasicFileAttributes state = Files.readAttributes(file, BasicFileAttributes.class);
            files.add(file + " " + state.size() + " " + state.lastModifiedTime());
        }
        return files;
    }
}
