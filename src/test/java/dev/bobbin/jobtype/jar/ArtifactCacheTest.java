package dev.bobbin.jobtype.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.testing.TestHadoop;
import io.quarkus.runtime.configuration.MemorySize;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArtifactCacheTest {
    private record Settings(Duration cacheRetention, Optional<MemorySize> launcherMemory, boolean ownMasters)
            implements JarSettings {}

    @TempDir
    Path temp;

    @Test
    void aFileThatIsReplacedWithItsSizeAndTimeKeptIsCopiedAgain() throws IOException {
        ArtifactCache cache = new ArtifactCache(
                TestHadoop.local(temp.resolve("work")), new Settings(Duration.ofDays(7), Optional.empty(), true));
        Path jar = Files.writeString(temp.resolve("app.jar"), "a");
        FileTime built = Files.getLastModifiedTime(jar);
        URI first = cache.copyOf(Location.onDisk(jar), ".jar", Instant.now());
        assertThat(cache.copyOf(Location.onDisk(jar), ".jar", Instant.now())).isEqualTo(first);

        Files.setLastModifiedTime(Files.writeString(jar, "b"), built);

        assertThat(Path.of(cache.copyOf(Location.onDisk(jar), ".jar", Instant.now())))
                .hasContent("b");
    }

    @Test
    void anEntryIsEvictedOnlyAfterTheLastJobThatMayNeedIt() throws IOException {
        ArtifactCache cache = new ArtifactCache(
                TestHadoop.local(temp.resolve("work")), new Settings(Duration.ofDays(7), Optional.empty(), true));
        Instant now = Instant.now();
        Location shared = Location.onDisk(Files.writeString(temp.resolve("shared.jar"), "a"));
        Location brief = Location.onDisk(Files.writeString(temp.resolve("brief.jar"), "b"));
        Path kept = Path.of(cache.copyOf(shared, ".jar", now.plus(Duration.ofDays(30))));
        cache.copyOf(shared, ".jar", now.plus(Duration.ofDays(1)));
        Path evicted = Path.of(cache.copyOf(brief, ".jar", now.plus(Duration.ofDays(1))));

        cache.evictUnusedSince(now.plus(Duration.ofDays(2)));

        assertThat(kept).hasContent("a");
        assertThat(evicted).doesNotExist();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(kept.getParent())))
                .isEqualTo("rwx------");
    }
}
