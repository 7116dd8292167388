package dev.bobbin.tasks.protocol;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A task's fault that no retry would cure. Its message goes to the user, so it names the cause and the remedy. */
public final class TaskException extends IOException {
    private final String code;

    /** The code is the name of one of the service's error codes, such as {@code INPUT_UNREADABLE}. */
    public TaskException(String code, String message) {
        this(code, message, null);
    }

    public TaskException(String code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    public String code() {
        return code;
    }
}
