package dev.bobbin.jobtype.wordcount.output;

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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;

/**
 * Completes a result and makes it visible. Each method can be repeated after a crash at any step, and can run beside
 * a successor or long after it: a step that changes anything involves a folder that is gone by the time it would harm.
 */
public final class Publisher {
    private static final int MAX_ROUNDS = 5;

    private final FileSteps steps;
    private final Destination destination;

    public Publisher(FileSteps steps, Destination destination) {
        this.steps = steps;
        this.destination = destination;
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
                move -> renameOnce(move.getKey(), result.child(move.getValue())));
    }

    public void publish() throws IOException {
        if (destination.direct()) {
            moveIntoPlace(destination.result());
        } else if (destination.target().isS3()) {
            new S3Publisher(steps, destination).publish();
        } else if (!exists(destination.publishedMark())) {
            copyAndMoveIntoPlace();
        }
    }

    /** For a target that the tasks could not reach: the service's disk. */
    private void copyAndMoveIntoPlace() throws IOException {
        // It stays when the result has moved out of it, so only one copy is ever published.
        Location ready = destination.scratch().child("ready");
        if (!exists(ready)) {
            Location copy = destination.scratch().child("copy-" + UUID.randomUUID());
            steps.createFolders(copy);
            try {
                steps.create(copy.child("keep")).close();
                copyFolder(destination.result(), copy.child("result"));
                if (!exists(destination.publishedMark()) && exists(destination.result())) {
                    renameOnce(copy, ready);
                }
            } finally {
                steps.delete(copy);
                if (!exists(destination.result()) || exists(destination.publishedMark())) {
                    steps.delete(destination.scratch());
                }
            }
        }
        if (!exists(destination.publishedMark())) {
            moveIntoPlace(ready.child("result"));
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
                putBack(result, target);
                throw e;
            }
            // Only publishing takes the result out of its parent. Without that parent, only the target can tell.
            if (!exists(result.parent()) && inspect() != Occupant.THIS_RUN) {
                throw new JobException(
                        ErrorCode.TASK_FAILED,
                        Texts.quote(destination.scratch()) + " was deleted before the result in it was published."
                                + " Rerun the job.",
                        e);
            }
        }
        if (destination.overwrite()) {
            for (Location replaced : replacedIn(target)) {
                steps.delete(replaced);
            }
        }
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
                    // Into the new result, the one place that vanishes at the very moment of publishing: a paused
                    // replica that takes this step late cannot move the new result away.
                    steps.rename(target, result.child(replacedPrefix() + UUID.randomUUID()));
                }
            }
        }
    }

    /** An earlier result must not go down with a scratch folder whose own result could not be published. */
    private void putBack(Location result, Location target) throws IOException {
        for (Location replaced : replacedIn(result)) {
            renameOnce(replaced, target);
        }
    }

    private List<Location> replacedIn(Location folder) throws IOException {
        return steps.list(folder).stream()
                .map(entry -> folder.child(entry.getPath().getName()))
                .filter(entry -> entry.name().startsWith(replacedPrefix()))
                .toList();
    }

    private String replacedPrefix() {
        return destination.scratch().name() + "-replaced-";
    }

    private Occupant inspect() throws IOException {
        return ResultFolder.inspect(steps, destination.target(), destination.overwrite(), destination.runId());
    }

    /** Finding the place taken is no fault. */
    private void renameOnce(Location from, Location to) throws IOException {
        try {
            steps.rename(from, to);
        } catch (IOException e) {
            if (!exists(to)) {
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
