package dev.bobbin.testing;

import dev.bobbin.build.SubjectPatch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** The jars of a test cluster's daemons and containers. */
public final class HadoopJars {
    public static final String USUAL_RELEASE = "3.3.6";

    private HadoopJars() {}

    /** As released, up to Java 22. No release that the tests use starts on a later one, so there they get the service's patch. */
    public static synchronized Path of(String release) throws IOException {
        Path released = ServerFiles.jars("hadoop", release);
        if (Runtime.version().feature() < 23) {
            return released;
        }
        Path patched = released.resolveSibling(released.getFileName() + "-patched");
        if (!Files.exists(patched)) {
            Path partial = ServerFiles.newFolder("hadoop-partial");
            FileUtils.copyDirectory(released.toFile(), partial.toFile());
            for (String module : List.of("hadoop-common-", "hadoop-auth-")) {
                patch(partial.resolve(module + release + ".jar"));
            }
            ServerFiles.complete(partial, patched);
        }
        return patched;
    }

    private static void patch(Path jar) throws IOException {
        String replacement = "/" + SubjectPatch.REPLACEMENT + ".class";
        try (FileSystem zip = FileSystems.newFileSystem(jar);
                InputStream code = HadoopJars.class.getResourceAsStream(replacement)) {
            SubjectPatch.copyPatched(zip.getPath("/"), zip.getPath("/"));
            Files.createDirectories(zip.getPath(replacement).getParent());
            Files.copy(code, zip.getPath(replacement));
        }
    }
}
