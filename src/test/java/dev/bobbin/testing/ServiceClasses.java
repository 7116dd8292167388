package dev.bobbin.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * An archive of the service's classes, as the {@code bobbin} script would keep, which saves each later replica about a
 * second. The shared replica makes it in the background, once for each build.
 */
final class ServiceClasses {
    private ServiceClasses() {}

    static List<String> optionsToUse() {
        List<String> options = new ArrayList<>();
        if (Files.exists(archive())) {
            options.addAll(List.of("-XX:SharedArchiveFile=" + archive(), "-Xlog:cds*=off"));
            if (Runtime.version().feature() >= 25) {
                options.add("-Xlog:aot*=off");
            }
        }
        return options;
    }

    static List<String> optionsToRecord() {
        Path recording =
                archive().resolveSibling("serve." + ProcessHandle.current().pid() + ".recording");
        return Files.exists(archive())
                ? List.of()
                : List.of("-XX:DumpLoadedClassList=" + recording, "-Dclass.recording=" + recording);
    }

    private static Path archive() {
        long built = Replica.THIS_BUILD.resolve("quarkus-run.jar").toFile().lastModified();
        Path folder = Path.of(
                "target", "service-classes", built + "-" + Runtime.version().feature());
        try {
            return Files.createDirectories(folder).toAbsolutePath().resolve("classes.jsa");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
