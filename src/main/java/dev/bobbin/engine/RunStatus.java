package dev.bobbin.engine;

import org.jspecify.annotations.Nullable;

/** What an engine knows of a run. */
public record RunStatus(
        State state, double progress, @Nullable String trackingUrl, String diagnostics) {
    static final RunStatus UNKNOWN = new RunStatus(State.UNKNOWN, 0, null, "");

    /** Every state but RUNNING is the run's last. */
    public enum State {
        RUNNING,
        SUCCEEDED,
        FAILED,
        /** Somebody killed it outside Bobbin. */
        KILLED,
        /** The engine has forgotten it, or never had it. */
        UNKNOWN
    }
}
