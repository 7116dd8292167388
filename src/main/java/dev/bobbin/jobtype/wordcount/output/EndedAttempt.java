package dev.bobbin.jobtype.wordcount.output;

import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An attempt that may have ended at any step of publishing, known only by its folder. */
public final class EndedAttempt {
    private static final Set<String> NEEDED = Set.of(DestinationNote.NAME, Destination.RESULT, Destination.PUBLISHED);

    private final FileSteps steps;
    private final Destination destination;

    private EndedAttempt(FileSteps steps, Destination destination) {
        this.steps = steps;
        this.destination = destination;
    }

    /** Whether settling reads this entry of an attempt's folder. */
    public static boolean needs(String name) {
        return NEEDED.contains(name) || S3Marks.isMark(name);
    }

    /** Empty if there is nothing to settle, as for a job of another type. */
    public static Optional<EndedAttempt> in(FileSteps steps, Location attemptFolder, List<Location> scratches)
            throws IOException {
        return DestinationNote.read(steps, attemptFolder, scratches)
                .map(destination -> new EndedAttempt(steps, destination));
    }

    public Location target() {
        return destination.target();
    }

    /** Leaves a whole result in the target if there was one, after which the attempt's folders can be deleted. */
    public void settle() throws IOException {
        if (destination.target().isS3()) {
            new S3Publisher(steps, destination).settle();
        } else {
            new ReplacedResults(steps, destination).settle();
        }
    }
}
