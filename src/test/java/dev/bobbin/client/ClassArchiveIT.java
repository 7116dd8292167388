package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive of classes that the {@code bobbin} script keeps. */
class ClassArchiveIT {
    @TempDir
    Path cache;

    @Test
    void aCommandsFirstSuccessMakesAnArchiveWhichIsUsedOnlyWhileItIsPrivateAndSound(@TempDir Path programs)
            throws IOException {
        Shell shell = Workbench.shared().shell().with("BOBBIN_CLASS_CACHE", cache.toString());
        shell.start("bobbin list --help").exitsWith(0);
        shell.start("bobbin status no-such-job").exitsWith(2);
        assertThat(files()).isEmpty();

        // At its usual low priority, the archiver would have to wait for the other tests.
        Path nice = Files.writeString(programs.resolve("nice"), "#!/bin/sh\nexec \"$@\"\n");
        assertThat(nice.toFile().setExecutable(true)).isTrue();
        shell.start("PATH='" + programs + "':$PATH bobbin list").exitsWith(0);
        await().atMost(Replica.PATIENCE)
                .ignoreExceptions()
                .until(() -> files().stream().noneMatch(file -> file.toString().endsWith(".recording")));
        Path archive = files().stream()
                .filter(file -> file.endsWith("classes.jsa"))
                .findFirst()
                .orElseThrow();
        assertThat(usesArchive(shell)).isTrue();

        for (Path shared : List.of(cache, archive.getParent(), archive)) {
            var before = Files.getPosixFilePermissions(shared);
            Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxr-x"));
            assertThat(usesArchive(shell))
                    .as("with %s open to the group", shared)
                    .isFalse();
            Files.setPosixFilePermissions(shared, before);
        }

        Files.delete(archive);
        Files.writeString(archive, "from another JDK");
        Files.setPosixFilePermissions(archive, PosixFilePermissions.fromString("r--------"));
        Shell.Run without = shell.start("bobbin list --json").exitsWith(0);
        assertThat(without.out()).startsWith("{").hasLineCount(1);
        assertThat(without.err()).isEmpty();
    }

    private static boolean usesArchive(Shell shell) {
        return shell.with("JAVA_OPTS", "-Xlog:class+load")
                .start("bobbin --version")
                .exitsWith(0)
                .out()
                .contains("dev.bobbin.cli.Main source: shared objects file");
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(cache)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}
