package dev.bobbin.jobtype.wordcount.output;

import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.files.ParallelIo;
import dev.bobbin.jobtype.wordcount.output.ResultFolder.Occupant;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;

/**
 * Completes a result and makes it visible. Each method can be repeated after a crash at any step, and can run beside
 * a successor or long after it: a step that changes anything involves a folder that is gone by the time it would harm.
 */
public final class Publisher {
    private static final int MAX_ROUNDS = 5;
    private static final String READY = "ready";

    private final FileSteps steps;
    private final Destination destination;
    private final ReplacedResults replaced;

    public Publisher(FileSteps steps, Destination destination) {
        this.steps = steps;
        this.destination = destination;
        this.replaced = new ReplacedResults(steps, destination);
    }

    /** Adds {@code _METADATA} and {@code _LOG/} to what the tasks wrote. Each arrives whole, by a rename. */
    public void describe(byte[] metadata, Map<String, byte[]> logs) throws IOException {
        Location result = destination.result();
        Location draft = result.parent().child("draft-" + UUID.randomUUID());
        steps.createFolder(draft);
        Location draftMetadata = result.parent().child(draft.name() + ResultFolder.METADATA);
        Map<Location, byte[]> files = new HashMap<>(Map.of(draftMetadata, metadata));
        logs.forEach((name, content) -> files.put(draft.child(name), content));
        ParallelIo.forEach(files.entrySet(), file -> {
            try (OutputStream out = steps.create(file.getKey())) {
                out.write(file.getValue());
            }
        });
        ParallelIo.forEach(
                Map.of(draft, ResultFolder.LOG, draftMetadata, ResultFolder.METADATA)
                        .entrySet(),
                move -> renameOnce(steps, move.getKey(), result.child(move.getValue())));
        DestinationNote.write(steps, destination);
    }

    /**
     * As {@link #publish}, with a file system's refusals turned into {@link JobException}s.
     *
     * @param check throws one to refuse; that is too late for publishing that an earlier call has begun
     */
    public List<String> publishIfAllowed(FileFaults.Calls<?> check) throws IOException {
        return FileFaults.explain(destination.target(), ErrorCode.INVALID_REQUEST, () -> {
            try {
                check.call();
            } catch (JobException refusal) {
                if (!hasBegun()) {
                    throw refusal;
                }
            }
            return publish();
        });
    }

    /**
     * Whatever this throws, {@link EndedAttempt} can leave the earlier result or the new one whole.
     *
     * @return warnings about what could not be tidied up once the result was in place
     */
    public List<String> publish() throws IOException {
        try {
            return destination.target().isS3() ? new S3Publisher(steps, destination).publish() : publishByRename();
        } catch (FileNotFoundException | NoSuchFileException e) {
            // Trying again would not bring it back.
            Location needed = destination.direct() ? destination.attemptFolder() : destination.result();
            if (!exists(needed)) {
                throw lost(needed, e);
            }
            throw e;
        }
    }

    private List<String> publishByRename() throws IOException {
        // The first release did not write it when it described a result.
        DestinationNote.write(steps, destination);
        if (destination.direct()) {
            moveIntoPlace(destination.result());
        } else if (!exists(destination.publishedMark())) {
            copyAndMoveIntoPlace();
        }
        try {
            if (destination.overwrite()) {
                replaced.deleteFromTarget();
            }
            return List.of();
        } catch (IOException e) {
            return List.of("The new result is whole, but the one that it replaced could not be deleted ("
                    + Texts.cap(Texts.firstLine(e.getMessage()), 400) + "). It lies in a hidden _bobbin-* folder in "
                    + Texts.quote(destination.target()) + ", and Bobbin keeps trying to delete it.");
        }
    }

    /** Whether an earlier call has changed the target. */
    private boolean hasBegun() throws IOException {
        if (destination.target().isS3()) {
            return new S3Publisher(steps, destination).hasBegun();
        }
        for (Location result : resultsIn(destination.scratch())) {
            if (!ReplacedResults.in(steps, result, destination.scratch()).isEmpty()) {
                return true;
            }
        }
        return ResultFolder.runOf(steps, destination.target()).equals(Optional.of(destination.runId()));
    }

    /** Where a result waits for its rename: as the tasks wrote it, or as it was copied. */
    static List<Location> resultsIn(Location scratch) {
        return List.of(scratch.child(Destination.RESULT), scratch.child(READY).child(Destination.RESULT));
    }

    /** For a target that the tasks could not reach: the service's disk. */
    private void copyAndMoveIntoPlace() throws IOException {
        // It stays when the result has moved out of it, so only one copy is ever published.
        Location ready = destination.scratch().child(READY);
        if (!exists(ready)) {
            Location copy = destination.scratch().child("copy-" + UUID.randomUUID());
            steps.createFolders(copy);
            try {
                steps.create(copy.child("keep")).close();
                copyFolder(destination.result(), copy.child(Destination.RESULT));
                if (!exists(destination.publishedMark()) && exists(destination.result())) {
                    renameOnce(steps, copy, ready);
                }
            } finally {
                steps.delete(copy);
                // A copy that is ready can hold the earlier result, so it is left to the clean-up.
                if ((!exists(destination.result()) || exists(destination.publishedMark())) && !exists(ready)) {
                    steps.delete(destination.scratch());
                }
            }
        }
        if (!exists(destination.publishedMark())) {
            moveIntoPlace(ready.child(Destination.RESULT));
            createOnce(steps, destination.publishedMark());
        }
    }

    private void copyFolder(Location from, Location to) throws IOException {
        steps.createFolder(to);
        List<FileStatus> entries = steps.list(from);
        if (entries.isEmpty()) {
            throw new FileNotFoundException(from + " is gone");
        }
        ParallelIo.forEach(entries, entry -> {
            String name = entry.getPath().getName();
            if (entry.isDirectory()) {
                copyFolder(from.child(name), to.child(name));
            } else {
                try (InputStream in = steps.open(from.child(name));
                        OutputStream out = steps.create(to.child(name))) {
                    in.transferTo(out);
                }
            }
        });
    }

    private void moveIntoPlace(Location result) throws IOException {
        Location target = destination.target();
        try {
            createOnce(steps, result.child(ResultFolder.SUCCESS));
            if (!target.parent().equals(destination.scratch().parent())) {
                steps.createFolder(target.parent());
            }
            renameOrReplace(result, target);
        } catch (IOException | JobException e) {
            if (exists(result)) {
                replaced.putBackFrom(result);
                throw e;
            }
            // Only publishing takes the result out of its parent. Without that parent, only the target can tell.
            if (!exists(result.parent()) && inspect() != Occupant.THIS_RUN) {
                throw lost(destination.scratch(), e);
            }
        }
    }

    private static JobException lost(Location folder, Exception cause) {
        return new JobException(
                ErrorCode.TASK_FAILED,
                Texts.quote(folder) + " was deleted before the result in it was published. Rerun the job.",
                cause);
    }

    private void renameOrReplace(Location result, Location target) throws IOException {
        for (int round = 1; ; round++) {
            try {
                steps.rename(result, target);
                return;
            } catch (IOException e) {
                if (round == MAX_ROUNDS || !exists(result)) {
                    throw e;
                }
                if (inspect() == Occupant.REPLACEABLE) {
                    replaced.moveInto(result);
                }
            }
        }
    }

    private Occupant inspect() throws IOException {
        return ResultFolder.inspect(steps, destination.target(), destination.overwrite(), destination.runId());
    }

    /** Finding the place taken is no fault. */
    static void renameOnce(FileSteps steps, Location from, Location to) throws IOException {
        try {
            steps.rename(from, to);
        } catch (IOException e) {
            if (steps.status(to).isEmpty()) {
                throw e;
            }
        }
    }

    /** Creates an empty file, unless it exists. */
    static void createOnce(FileSteps steps, Location file) throws IOException {
        try {
            steps.create(file).close();
        } catch (IOException e) {
            if (steps.status(file).isEmpty()) {
                throw e;
            }
        }
    }

    private boolean exists(Location location) throws IOException {
        return steps.status(location).isPresent();
    }
}
