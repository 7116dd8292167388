package dev.bobbin.jobtype.wordcount.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The files in an attempt's folder that say how far publishing on S3 may have come. */
final class S3Marks {
    private static final String UPLOADS = "uploads-";
    private static final String BEGUN = "begun-";
    private static final String CLOSED = "closed";

    /** The first release's notes of uploads lack it. That release began without leaving a mark. */
    private static final String UPLOADS_SUFFIX = ".json";

    private final FileSteps steps;
    private final Destination destination;
    private final Location folder;

    S3Marks(FileSteps steps, Destination destination) {
        this.steps = steps;
        this.destination = destination;
        this.folder = destination.attemptFolder();
    }

    static boolean isMark(String name) {
        return name.startsWith(UPLOADS) || name.startsWith(BEGUN) || name.equals(CLOSED);
    }

    static boolean hasFirstReleaseUploads(FileSteps steps, Location folder) throws IOException {
        return namesIn(steps, folder).stream().anyMatch(S3Marks::isFirstReleaseUploads);
    }

    Location newUploadsNote() {
        return folder.child(UPLOADS + UUID.randomUUID() + UPLOADS_SUFFIX);
    }

    List<Location> uploadsNotes() throws IOException {
        return namesIn(steps, folder).stream()
                .filter(name -> name.startsWith(UPLOADS))
                .map(folder::child)
                .toList();
    }

    /** Comes before the first change that a reader can see. {@code found} is the run whose result is in the target. */
    void begin(Optional<String> found) throws IOException {
        Publisher.createOnce(steps, folder.child(begunOver(found)));
    }

    /** Tells a publisher that is still running that the attempt has ended. */
    void close() throws IOException {
        Publisher.createOnce(steps, folder.child(CLOSED));
    }

    boolean isClosed() throws IOException {
        return steps.status(folder.child(CLOSED)).isPresent();
    }

    /** Whether the target has this attempt's {@code _METADATA}, or still that of a result which it has withdrawn. */
    boolean hasChangedTarget() throws IOException {
        List<String> names = namesIn(steps, folder);
        boolean unmarked = names.stream().anyMatch(S3Marks::isFirstReleaseUploads);
        if (!unmarked && names.stream().noneMatch(name -> name.startsWith(BEGUN))) {
            return false;
        }
        Optional<String> run = ResultFolder.runOf(steps, destination.target());
        return run.isPresent()
                && (run.get().equals(destination.runId())
                        || (destination.overwrite() && (unmarked || names.contains(begunOver(run))) && !isWhole()));
    }

    /** Whether the target lacks {@code _SUCCESS} because of this attempt, and no other job has written there since. */
    boolean hasLeftHalf() throws IOException {
        return hasChangedTarget() && !isWhole();
    }

    private boolean isWhole() throws IOException {
        return steps.status(destination.target().child(ResultFolder.SUCCESS)).isPresent();
    }

    /** The run is in the name, because a crash could leave a file's content short. */
    private static String begunOver(Optional<String> run) {
        return BEGUN + UUID.nameUUIDFromBytes(run.orElse("").getBytes(UTF_8));
    }

    private static boolean isFirstReleaseUploads(String name) {
        return name.startsWith(UPLOADS) && !name.endsWith(UPLOADS_SUFFIX);
    }

    private static List<String> namesIn(FileSteps steps, Location folder) throws IOException {
        return steps.list(folder).stream()
                .map(entry -> entry.getPath().getName())
                .toList();
    }
}
