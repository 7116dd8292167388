package dev.bobbin.jobtype;

import java.util.Map;

/** Puts a process's exit code into words. */
public final class ExitCodes {
    /** After SIGKILL, which is how the kernel ends a process when memory runs out. */
    public static final int KILLED = 137;

    /** Those whose numbers are the same on every Unix, by the code that they leave. */
    private static final Map<Integer, String> SIGNALS =
            Map.of(129, "SIGHUP", 130, "SIGINT", 134, "SIGABRT", KILLED, "SIGKILL", 139, "SIGSEGV", 143, "SIGTERM");

    private ExitCodes() {}

    /** Continues a sentence whose subject is the process. */
    public static String describe(int code) {
        String signal = SIGNALS.get(code);
        return signal == null
                ? "exited with code " + code
                : "was killed by " + signal + " (exit code " + code + ")"
                        + (code == KILLED ? ", which often means that memory ran out" : "");
    }
}
