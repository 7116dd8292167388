package dev.bobbin.engine;

/** How soon one run is worth another look. The ResourceManager writes an audit line for each, so a long job gets few. */
final class Pace {
    /** Waiting for the next look adds at most this part to a run's time. */
    private static final int PARTS_OF_AGE = 200;

    private static final int LOOKS_BEFORE_THE_END = 20;

    private long since;
    private long progressedAt;
    private double progress;
    private boolean queued;

    /** All times are in nanoseconds. */
    Pace(long now) {
        since = now;
        progressedAt = now;
    }

    void saw(RunStatus status, long now) {
        boolean stillQueued = !status.waitingFor().isEmpty();
        if (queued && !stillQueued) {
            // However long it waited, it may be a short one.
            since = now;
        }
        queued = stillQueued;
        if (status.progress() > progress) {
            progress = status.progress();
            progressedAt = now;
        }
    }

    /** It grows with the run's age, and shrinks again while its progress says that the end is near. */
    long pause(long now) {
        long age = now - since;
        double remaining = progress > 0 ? age * (1 - progress) / progress : Double.POSITIVE_INFINITY;
        return Math.min(
                age / PARTS_OF_AGE, (long) (Math.max(remaining, (double) (now - progressedAt)) / LOOKS_BEFORE_THE_END));
    }
}
