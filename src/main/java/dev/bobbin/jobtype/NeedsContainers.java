package dev.bobbin.jobtype;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;

/** The cause of a refusal by the local engine that YARN would not make. With {@code engine: auto}, the job goes there. */
public final class NeedsContainers extends Exception {
    private NeedsContainers() {}

    public static JobException refusal(ErrorCode code, String message) {
        return new JobException(code, message, new NeedsContainers());
    }
}
