package dev.bobbin.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Adds a {@link ClassRecording} to the archive for the JVM's class-data sharing, in a process that outlives the command.
 * The {@code bobbin} script chooses the folder: there is one for each build, JDK and class path. It holds
 * {@code classes.jsa}, and a {@code SUBCOMMAND.done} for each subcommand that need not be recorded again.
 */
public final class ClassArchiver {
    /** Fewer new classes than this load too quickly to be worth a new archive. */
    private static final int FEW_CLASSES = 60;
    /** A build has two: the client's and the service's. */
    private static final int FOLDERS_KEPT = 6;

    private final Path folder;

    private ClassArchiver(Path folder) {
        this.folder = folder;
    }

    static void startInBackground(Path recording) throws IOException {
        java("-XX:TieredStopAtLevel=1", "-Xmx64m", ClassArchiver.class.getName(), recording.toString());
    }

    /** Takes the recording's path, whose name is {@code SUBCOMMAND.PID.recording}. */
    public static void main(String... arguments) throws IOException, InterruptedException {
        Path recording = Path.of(arguments[0]);
        ClassArchiver archiver = new ClassArchiver(requireNonNull(recording.getParent()));
        try (FileChannel lock = FileChannel.open(archiver.folder.resolve("lock"), CREATE, WRITE)) {
            // If another is at work, this subcommand's next run records again.
            if (lock.tryLock() != null) {
                archiver.add(recording);
                archiver.deleteOldFolders();
            }
        } finally {
            Files.deleteIfExists(recording);
        }
    }

    private void add(Path recording) throws IOException, InterruptedException {
        Path archived = folder.resolve("archived");
        Set<String> all = new LinkedHashSet<>(Files.exists(archived) ? entriesOf(archived) : List.of());
        int before = all.size();
        all.addAll(entriesOf(recording));
        if (all.size() - before >= FEW_CLASSES) {
            Path wanted = Files.write(folder.resolve("wanted"), all, ISO_8859_1);
            if (dump(wanted)) {
                Files.move(wanted, archived, ATOMIC_MOVE);
            }
        }
        // Also after a failure, or a JVM that cannot make archives would try after every command.
        String subcommand = recording.getFileName().toString().replaceFirst("\\..*", "");
        Files.write(folder.resolve(subcommand + ".done"), new byte[0]);
    }

    private boolean dump(Path classList) throws IOException, InterruptedException {
        Path draft = folder.resolve("draft.jsa");
        try {
            Process dump = java(
                    "-Xshare:dump",
                    "-Xmx512m",
                    "-XX:SharedClassListFile=" + classList,
                    "-XX:SharedArchiveFile=" + draft);
            if (dump.waitFor() != 0) {
                return false;
            }
            // A JVM can crash on an archive that a power cut has left incomplete.
            try (FileChannel written = FileChannel.open(draft, READ)) {
                written.force(true);
            }
            // Whatever the umask: the script refuses an archive that others can write.
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("r--r--r--"));
            Files.move(draft, folder.resolve("classes.jsa"), ATOMIC_MOVE);
            return true;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Newer JVMs number the classes, and list those of other class loaders by number. Two lists' numbers would clash. */
    private static List<String> entriesOf(Path classList) throws IOException {
        String text = Files.readString(classList, ISO_8859_1);
        // A service may be in the middle of writing a line.
        return text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> !line.startsWith("#") && !line.contains(" source: "))
                .map(line -> line.replaceFirst(" id: \\d+$", ""))
                .toList();
    }

    private void deleteOldFolders() throws IOException {
        List<Path> old;
        try (Stream<Path> siblings = Files.list(folder.resolveSibling("."))) {
            old = siblings.filter(path -> path.getFileName().toString().matches("\\d+-\\d+"))
                    .filter(path -> Files.exists(path.resolve("lock")))
                    .sorted(Comparator.comparingLong(
                                    (Path path) -> path.toFile().lastModified())
                            .reversed())
                    .skip(FOLDERS_KEPT)
                    .toList();
        }
        for (Path path : old) {
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** With this JVM's class path, at low priority, and holding none of the caller's pipes open. */
    private static Process java(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "nice",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        // They may name an agent, with which the JVM refuses to make an archive.
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        return builder.start();
    }
}
