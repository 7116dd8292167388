package dev.bobbin.tasks.launcher;

import dev.bobbin.tasks.protocol.Artifact;
import dev.bobbin.tasks.protocol.TaskException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.util.RunJar;

/** Unpacks a request's archives for its driver, by the same endings as a NodeManager. */
final class Archives {
    private static final Pattern CODE = Pattern.compile("(?is).*\\.(class|so(\\.\\d+)*)");

    private Archives() {}

    static void unpack(File archive, Artifact artifact, File folder) throws IOException {
        boolean dataOnly = artifact.kind() == Artifact.Kind.DATA_ARCHIVE;
        try {
            if (archive.getName().endsWith(".jar") || archive.getName().endsWith(".zip")) {
                unzip(archive, folder, dataOnly);
            } else {
                FileUtil.unTar(archive, folder);
            }
        } catch (IOException e) {
            throw new TaskException(
                    "INPUT_UNREADABLE",
                    "The archive '" + artifact.name() + "' cannot be unpacked (" + e.getMessage()
                            + "). Check that it is whole, and is what its ending says.",
                    e);
        }
        if (dataOnly) {
            refuseCode(folder.toPath(), artifact.name());
        }
    }

    private static void unzip(File archive, File folder, boolean alsoAsStream) throws IOException {
        boolean jar = archive.getName().endsWith(".jar");
        if (jar) {
            RunJar.unJar(archive, folder, RunJar.MATCH_ANY);
        } else {
            FileUtil.unZip(archive, folder);
        }
        if (alsoAsStream) {
            // A NodeManager reads a zip as a stream, and so finds entries that its index leaves out.
            try (InputStream in = Files.newInputStream(archive.toPath())) {
                if (jar) {
                    RunJar.unJar(in, folder, RunJar.MATCH_ANY);
                } else {
                    FileUtil.unZip(in, folder);
                }
            }
        }
    }

    /** A link could lead to classes that another archive holds. */
    private static void refuseCode(Path folder, String name) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            Optional<Path> code = files.filter(file -> Files.isSymbolicLink(file)
                            || CODE.matcher(file.toString()).matches())
                    .findFirst();
            if (code.isPresent()) {
                throw new TaskException(
                        "FORBIDDEN",
                        "The archive '" + name + "' holds a class, a native library or a link ("
                                + folder.relativize(code.get())
                                + "), which tasks could load from a folder of that name. Give it a name with a dot, as in"
                                + " PATH#" + name + ".d, or move it to where jars may be run from.");
            }
        }
    }
}
