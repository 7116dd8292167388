package dev.bobbin.tasks.launcher;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Kills the processes that a driver has started, such as Python. On Java 8 that is left to the NodeManager. */
final class Descendants {
    private Descendants() {}

    /** Of the process, or of this one if that is null. Java 8, which this is compiled for, lacks the classes. */
    static void kill(@Nullable Process process) {
        try {
            Class<?> handle = Class.forName("java.lang.ProcessHandle");
            Object parent = process == null
                    ? handle.getMethod("current").invoke(null)
                    : Process.class.getMethod("toHandle").invoke(process);
            for (Object descendant :
                    ((Stream<?>) handle.getMethod("descendants").invoke(parent)).toArray()) {
                handle.getMethod("destroyForcibly").invoke(descendant);
            }
        } catch (ReflectiveOperationException onJava8) {
            // A container's whole process group is killed with it.
        }
    }
}
