package dev.bobbin.jobtype.ingest;

import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Fault;
import java.time.Duration;
import java.time.Instant;

/**
 * Holds a file back until it has been unchanged for {@code minAge}. A guess at the server's clock may defer a file, but
 * never lets one through: a file that merely looks old enough is watched for the rest of that time.
 *
 * @param longestWatch beyond it the file fails, with {@code remedy}
 */
record MinAge(Duration minAge, ServerClock clock, Instant now, Duration longestWatch, String remedy) {
    private static final Duration USUAL_SKEW = Duration.ofMinutes(2);

    IngestFile check(IngestFile file) {
        if (file.time() == RemoteEntry.UNKNOWN_TIME) {
            return watched(file, minAge);
        }
        Duration proven = Duration.ofMillis(Math.max(0, clock.leastAge(file.time())));
        if (proven.compareTo(minAge) >= 0) {
            return file;
        }
        // A time far in the future says nothing of an upload, and deferring the file would do so for ever.
        Duration likely = Duration.between(clock.instantOf(file.time()), now);
        return likely.compareTo(minAge) < 0 && likely.compareTo(USUAL_SKEW.negated()) > 0
                ? file.deferred("It is younger than minAge.")
                : watched(file, minAge.minus(proven));
    }

    private IngestFile watched(IngestFile file, Duration time) {
        return time.compareTo(longestWatch) <= 0
                ? file.watchedFor(time.toMillis())
                : file.failed(
                        Fault.PERMANENT,
                        "Its time does not show its age, and watching it for minAge would take more than an hour or half"
                                + " the job's timeout. Shorten minAge. " + remedy);
    }
}
