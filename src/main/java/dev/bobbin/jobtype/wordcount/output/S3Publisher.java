package dev.bobbin.jobtype.wordcount.output;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.files.ParallelIo;
import dev.bobbin.jobtype.wordcount.output.ResultFolder.Occupant;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Json;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileStatus;

/**
 * Publishes on S3, which cannot rename. Every object is first sent as an unfinished multipart upload, which no reader
 * sees, and an earlier result stays whole meanwhile. Then the uploads are completed, {@code _SUCCESS} last.
 *
 * <p>Upload ids are noted in the attempt's folder before use. Whoever finishes aborts the uploads of everybody else, so
 * a crashed replica leaves none to pay for, and a paused one cannot complete its own later.
 */
final class S3Publisher {
    private static final String NOTE_PREFIX = "uploads-";

    private record Note(Map<String, String> uploadIds) {}

    private final FileSteps steps;
    private final Destination destination;
    private final Location target;
    private final Location note;
    private final Map<String, String> uploadIds = new ConcurrentHashMap<>();
    private final Map<String, List<byte[]>> receipts = new ConcurrentHashMap<>();

    S3Publisher(FileSteps steps, Destination destination) {
        this.steps = steps;
        this.destination = destination;
        this.target = destination.target();
        this.note = destination.attemptFolder().child(NOTE_PREFIX + UUID.randomUUID());
    }

    void publish() throws IOException {
        try {
            if (!exists(destination.publishedMark())) {
                upload();
                Publisher.createOnce(steps, destination.publishedMark());
            }
        } catch (IOException | JobException e) {
            abort(uploadIds);
            // If a predecessor woke up and finished first, it has aborted this replica's uploads.
            if (!exists(destination.publishedMark())) {
                throw e;
            }
        }
        abortOthers();
    }

    private void upload() throws IOException {
        Occupant occupant = ResultFolder.inspect(steps, target, destination.overwrite(), destination.runId());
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
        completeAll(names);
    }

    private void completeAll(Set<String> names) throws IOException {
        // Sending took a while, in which somebody else may have written there.
        Occupant occupant = ResultFolder.inspect(steps, target, destination.overwrite(), destination.runId());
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
            // The one step that cannot be fenced was taken too late, and hit a whole result.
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
        for (FileStatus entry : steps.list(destination.attemptFolder())) {
            Location other = destination.attemptFolder().child(entry.getPath().getName());
            if (other.name().startsWith(NOTE_PREFIX) && !other.equals(note)) {
                try (InputStream in = steps.open(other)) {
                    abort(Json.MAPPER.readValue(in, Note.class).uploadIds());
                } catch (JsonProcessingException unfinished) {
                    // Its writer has sent nothing, and looks for the mark before it completes anything.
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
