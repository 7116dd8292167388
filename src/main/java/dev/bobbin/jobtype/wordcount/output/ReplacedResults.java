package dev.bobbin.jobtype.wordcount.output;

import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import java.io.IOException;
import java.util.List;
import java.util.UUID;

/** Where a file system can rename, an earlier result is moved into the new one just before that takes its place. */
final class ReplacedResults {
    private final FileSteps steps;
    private final Destination destination;
    private final Location target;

    ReplacedResults(FileSteps steps, Destination destination) {
        this.steps = steps;
        this.destination = destination;
        this.target = destination.target();
    }

    /** The earlier results that the owner of {@code scratch} has moved into {@code result}. */
    static List<Location> in(FileSteps steps, Location result, Location scratch) throws IOException {
        return steps.list(result).stream()
                .map(entry -> result.child(entry.getPath().getName()))
                .filter(entry -> entry.name().startsWith(prefix(scratch)))
                .toList();
    }

    /**
     * The new result is the one place that vanishes at the very moment of publishing, so a paused replica that takes
     * this step late cannot move the new result away.
     */
    void moveInto(Location result) throws IOException {
        steps.rename(target, result.child(prefix(destination.scratch()) + UUID.randomUUID()));
    }

    /** Leaves the earlier result where it is if something else has taken its place. */
    void putBackFrom(Location result) throws IOException {
        for (Location replaced : in(steps, result, destination.scratch())) {
            Publisher.renameOnce(steps, replaced, target);
        }
    }

    /** Deletes the earlier result that arrived in the target inside the new one. */
    void deleteFromTarget() throws IOException {
        for (Location replaced : in(steps, target, destination.scratch())) {
            deleteOrFail(replaced);
        }
    }

    /** After this the scratch folder holds no earlier result, and no publisher can move one there. */
    void settle() throws IOException {
        Location scratch = destination.scratch();
        if (target.isLocal()) {
            // Otherwise a publisher that is still running could copy the result into a new scratch folder.
            Publisher.createOnce(steps, destination.publishedMark());
        }
        // Renamed first, or that publisher could move the earlier result in between the look and the delete.
        Location ended = scratch.parent().child(scratch.name() + "-ended");
        if (steps.status(scratch).isPresent()) {
            Publisher.renameOnce(steps, scratch, ended);
        }
        for (Location result : Publisher.resultsIn(ended)) {
            putBackFrom(result);
            List<Location> left = in(steps, result, scratch);
            if (!left.isEmpty() && !ResultFolder.isResult(steps, target)) {
                throw new IOException("The earlier result is kept in " + left.get(0) + ", because something that is"
                        + " not a result has taken its place. Move " + target + " away to have it put back.");
            }
        }
        deleteOrFail(ended);
        deleteFromTarget();
    }

    /** The service's disk refuses a delete without an exception. */
    private void deleteOrFail(Location folder) throws IOException {
        steps.delete(folder);
        if (steps.status(folder).isPresent()) {
            throw new IOException("Could not delete " + folder);
        }
    }

    private static String prefix(Location scratch) {
        return scratch.name() + "-replaced-";
    }
}
