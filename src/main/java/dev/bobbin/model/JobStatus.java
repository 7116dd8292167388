package dev.bobbin.model;

/** A job is PENDING, then RUNNING, then in a final status that never changes. */
public enum JobStatus {
    PENDING,
    RUNNING,
    SUCCEEDED,
    FAILED,
    KILLED,
    REJECTED;

    public boolean isFinal() {
        return this != PENDING && this != RUNNING;
    }
}
