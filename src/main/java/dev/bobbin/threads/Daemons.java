package dev.bobbin.threads;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;

/** Background threads, named {@code bobbin-NAME-N}. None of them keeps the process from exiting. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String name) {
        return new ThreadFactoryBuilder()
                .setNameFormat("bobbin-" + name + "-%d")
                .setDaemon(true)
                .build();
    }

    /** A task that is cancelled leaves its queue at once. */
    public static ScheduledExecutorService scheduler(String name, int threads) {
        ScheduledThreadPoolExecutor pool = new ScheduledThreadPoolExecutor(threads, named(name));
        pool.setRemoveOnCancelPolicy(true);
        return pool;
    }
}
