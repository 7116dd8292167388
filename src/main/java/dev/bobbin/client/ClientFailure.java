package dev.bobbin.client;

/** Ends a command with one sentence and an exit code. */
final class ClientFailure extends RuntimeException {
    /** What went wrong, which decides the exit code and whether trying again can help. */
    enum Kind {
        JOB_FAILED(1),
        REFUSED(2),
        NO_SUCH_JOB(2),
        /** The service has no room, and recorded nothing. */
        BUSY(2),
        /** Nothing was sent. */
        UNREACHABLE(3),
        /** A request may have taken effect. */
        NO_ANSWER(3);

        final int exitCode;

        Kind(int exitCode) {
            this.exitCode = exitCode;
        }
    }

    final Kind kind;

    ClientFailure(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    static ClientFailure usage(String message) {
        return new ClientFailure(Kind.REFUSED, message);
    }
}
