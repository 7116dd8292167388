package dev.bobbin.tasks.identity;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.PrivilegedAction;
import java.util.concurrent.ThreadFactory;
import org.apache.hadoop.security.UserGroupInformation;

/** Threads that act as the task's user. On a node with Java 24 or later, a plain one would act as the NodeManager's. */
public final class TaskThreads {
    private TaskThreads() {}

    public static ThreadFactory named(String name) {
        UserGroupInformation user;
        try {
            user = UserGroupInformation.getCurrentUser();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return work -> {
            PrivilegedAction<Runnable> action = () -> {
                work.run();
                return work;
            };
            Thread thread = new Thread(() -> user.doAs(action), name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
