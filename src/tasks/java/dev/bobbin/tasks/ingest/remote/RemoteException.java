package dev.bobbin.tasks.ingest.remote;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A server's refusal, or a fault that retries have not cured. The message is fit for users and holds no secret. */
public final class RemoteException extends IOException {
    private final boolean passing;

    private RemoteException(String message, boolean passing, @Nullable Throwable cause) {
        super(message, cause);
        this.passing = passing;
    }

    public static RemoteException permanent(String message) {
        return new RemoteException(message, false, null);
    }

    public static RemoteException passing(String message) {
        return new RemoteException(message, true, null);
    }

    static RemoteException passing(String message, Throwable cause) {
        return new RemoteException(message, true, cause);
    }

    /** Whether the same call may work later. */
    public boolean isPassing() {
        return passing;
    }
}
