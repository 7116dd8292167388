package dev.bobbin.threads;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Background threads, named {@code bobbin-NAME-N}. None of them keeps the process from exiting. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String name) {
        return new ThreadFactoryBuilder()
                .setNameFormat("bobbin-" + name + "-%d")
                .setDaemon(true)
                .build();
    }

    /** A fixed number of threads that end when they are idle, so the pool needs no closing. */
    public static ExecutorService pool(String name, int threads, BlockingQueue<Runnable> waiting) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(threads, threads, 30, TimeUnit.SECONDS, waiting, named(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** A task that is cancelled leaves its queue at once. */
    public static ScheduledExecutorService scheduler(String name, int threads) {
        ScheduledThreadPoolExecutor pool = new ScheduledThreadPoolExecutor(threads, named(name));
        pool.setRemoveOnCancelPolicy(true);
        return pool;
    }
}
