package dev.bobbin.jobtype.wordcount.output;

import dev.bobbin.cluster.files.Location;

/**
 * Where one attempt's result is made, and where it is published.
 *
 * @param attemptFolder on the default file system
 * @param scratch the attempt's hidden folder on the target's file system; unused on S3
 * @param direct whether tasks write in {@code scratch}, rather than in the attempt's folder
 */
public record Destination(
        Location target, boolean overwrite, Location attemptFolder, Location scratch, boolean direct) {
    static final String RESULT = "result";
    static final String PUBLISHED = "published";

    /** The folder that the tasks create. */
    public Location result() {
        return (direct ? scratch : attemptFolder).child(RESULT);
    }

    /** Tells this attempt's result from any other. */
    public String runId() {
        return attemptFolder.name();
    }

    /** Left once a copied result is in place or given up, so that no late copy takes a newer one's place. */
    Location publishedMark() {
        return attemptFolder.child(PUBLISHED);
    }
}
