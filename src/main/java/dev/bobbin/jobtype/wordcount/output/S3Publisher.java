package dev.bobbin.jobtype.wordcount.output;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.files.ParallelIo;
import dev.bobbin.jobtype.wordcount.output.ResultFolder.Occupant;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileStatus;

/**
 * Publishes on S3, which cannot rename. Every object is first sent as an unfinished multipart upload, which no reader
 * sees, and an earlier result stays whole meanwhile. Then the uploads are completed, {@code _SUCCESS} last.
 *
 * <p>Upload ids are noted in the attempt's folder before use. Whoever finishes aborts the uploads of everybody else, so
 * a crashed replica leaves none to pay for, and a paused one cannot complete its own later.
 *
 * <p>Once the target has changed there is no way back, so no error fails the job, and the clean-up finishes the result
 * of an attempt that was abandoned.
 */
final class S3Publisher {
    private record Note(Map<String, String> uploadIds) {}

    private final FileSteps steps;
    private final Destination destination;
    private final Location target;
    private final S3Marks marks;
    private final Location note;
    private final Map<String, String> uploadIds = new ConcurrentHashMap<>();
    private final Map<String, List<byte[]>> receipts = new ConcurrentHashMap<>();

    S3Publisher(FileSteps steps, Destination destination) {
        this.steps = steps;
        this.destination = destination;
        this.target = destination.target();
        this.marks = new S3Marks(steps, destination);
        this.note = marks.newUploadsNote();
    }

    List<String> publish() throws IOException {
        try {
            // The first release did not write it when it described a result.
            DestinationNote.write(steps, destination);
            uploadOnce(false);
        } catch (IOException | JobException e) {
            if (hasBegun()) {
                throw mustGoOn(e);
            }
            throw e;
        }
        try {
            abortOthers();
            return List.of();
        } catch (IOException e) {
            return List.of("The result is whole, but unfinished uploads to " + Texts.quote(target)
                    + " could not be aborted (" + Texts.cap(Texts.firstLine(e.getMessage()), 400)
                    + "). Readers do not see them, and Bobbin keeps trying.");
        }
    }

    boolean hasBegun() throws IOException {
        try {
            return exists(destination.publishedMark()) || marks.hasChangedTarget();
        } catch (IOException | RuntimeException e) {
            throw mustGoOn(e);
        }
    }

    /** For an attempt that has ended: finishes the result if the target has changed, and otherwise leaves it alone. */
    void settle() throws IOException {
        if (!exists(destination.publishedMark())) {
            marks.close();
            if (!marks.hasLeftHalf()) {
                // A publisher that is still running must not begin after the next look.
                abortOthers();
            }
            if (!marks.hasLeftHalf()) {
                Publisher.createOnce(steps, destination.publishedMark());
                // It can still have withdrawn _SUCCESS. From now on it sees the mark, and puts that back itself.
                if (marks.hasLeftHalf()) {
                    Publisher.createOnce(steps, target.child(ResultFolder.SUCCESS));
                }
            } else if (exists(destination.result())) {
                uploadOnce(true);
            }
        }
        abortOthers();
    }

    /** A plain IOException, which nobody takes for a refusal that fails the job. */
    private IOException mustGoOn(Exception cause) {
        return new IOException(
                "The result in " + target + " may be half published, and must be finished: "
                        + Texts.firstLine(cause.getMessage()),
                cause);
    }

    private void uploadOnce(boolean settling) throws IOException {
        try {
            if (!exists(destination.publishedMark())) {
                upload(settling);
                Publisher.createOnce(steps, destination.publishedMark());
            }
        } catch (IOException | RuntimeException e) {
            try {
                abort(uploadIds);
                // Every try writes one, and there is no limit to the tries.
                steps.delete(note);
            } catch (IOException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            // If a predecessor woke up and finished first, it has aborted this replica's uploads.
            if (!exists(destination.publishedMark())) {
                throw e;
            }
        }
    }

    private Occupant inspect(boolean settling) throws IOException {
        if (marks.hasLeftHalf()) {
            // It is too late to object to files that somebody has added.
            return Occupant.THIS_RUN;
        }
        Occupant occupant = ResultFolder.inspect(steps, target, destination.overwrite(), destination.runId());
        if (settling && occupant != Occupant.THIS_RUN) {
            throw new IOException("Another job has published " + target);
        }
        return occupant;
    }

    private void upload(boolean settling) throws IOException {
        Occupant occupant = inspect(settling);
        if (occupant == Occupant.THIS_RUN && exists(target.child(ResultFolder.SUCCESS))) {
            return;
        }
        Set<String> files = new TreeSet<>();
        addFiles(destination.result(), "", files);
        if (!files.contains(ResultFolder.METADATA)) {
            throw new FileNotFoundException(destination.result() + " is gone");
        }
        Set<String> names = new TreeSet<>(files);
        names.add(ResultFolder.SUCCESS);
        if (occupant != Occupant.NOBODY) {
            // An earlier result's surplus parts are emptied: unlike an upload, a late delete could not be stopped.
            steps.list(target).stream()
                    .map(entry -> entry.getPath().getName())
                    .filter(name -> name.startsWith(ResultFolder.PART_PREFIX))
                    .forEach(names::add);
        }
        ParallelIo.forEach(names, name -> uploadIds.put(name, steps.startUpload(resolve(target, name))));
        try (OutputStream out = steps.create(note)) {
            out.write(Json.write(new Note(uploadIds)));
        }
        ParallelIo.forEach(names, name -> {
            try (InputStream in = files.contains(name)
                    ? steps.open(resolve(destination.result(), name))
                    : InputStream.nullInputStream()) {
                receipts.put(name, steps.sendUpload(resolve(target, name), idOf(name), in));
            }
        });
        if (isOver()) {
            throw new IOException("Another replica has published " + target);
        }
        if (!settling && marks.isClosed()) {
            throw new IOException("The attempt has ended");
        }
        completeAll(names, settling);
    }

    private void completeAll(Set<String> names, boolean settling) throws IOException {
        // Sending took a while, in which somebody else may have written there.
        Occupant occupant = inspect(settling);
        marks.begin(ResultFolder.runOf(steps, target));
        Location success = target.child(ResultFolder.SUCCESS);
        boolean withdraw = occupant == Occupant.REPLACEABLE && exists(success);
        if (withdraw) {
            steps.delete(success);
        }
        try {
            // First, so that a successor knows a half-published folder for its own.
            complete(ResultFolder.METADATA);
            ParallelIo.forEach(
                    names.stream()
                            .filter(name -> !name.equals(ResultFolder.METADATA) && !name.equals(ResultFolder.SUCCESS))
                            .toList(),
                    this::complete);
            complete(ResultFolder.SUCCESS);
        } catch (IOException e) {
            // Deleting _SUCCESS cannot be fenced. If this replica did it after the attempt was over, the result
            // that it hit is whole, and gets its _SUCCESS back.
            if (withdraw && isOver() && exists(target.child(ResultFolder.METADATA))) {
                Publisher.createOnce(steps, success);
            }
            throw e;
        }
    }

    private void complete(String name) throws IOException {
        steps.completeUpload(resolve(target, name), idOf(name), requireNonNull(receipts.get(name)));
    }

    private void abortOthers() throws IOException {
        for (Location other : marks.uploadsNotes()) {
            if (!other.equals(note)) {
                try (InputStream in = steps.open(other)) {
                    abort(Json.MAPPER.readValue(in, Note.class).uploadIds());
                } catch (JsonProcessingException unfinished) {
                    // Its writer has sent nothing, and looks for the mark before it completes anything.
                } catch (FileNotFoundException gone) {
                    // Its writer has aborted them.
                }
            }
        }
    }

    private void abort(Map<String, String> ids) throws IOException {
        ParallelIo.forEach(ids.entrySet(), id -> steps.abortUpload(resolve(target, id.getKey()), id.getValue()));
    }

    private boolean isOver() throws IOException {
        return exists(destination.publishedMark()) || !exists(destination.result());
    }

    private void addFiles(Location folder, String prefix, Set<String> names) throws IOException {
        for (FileStatus entry : steps.list(folder)) {
            String name = entry.getPath().getName();
            if (entry.isDirectory()) {
                addFiles(folder.child(name), prefix + name + "/", names);
            } else {
                names.add(prefix + name);
            }
        }
    }

    private String idOf(String name) {
        return requireNonNull(uploadIds.get(name));
    }

    private static Location resolve(Location folder, String relative) {
        return Location.parse(relative, folder);
    }

    private boolean exists(Location location) throws IOException {
        return steps.status(location).isPresent();
    }
}
