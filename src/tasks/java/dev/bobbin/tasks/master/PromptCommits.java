package dev.bobbin.tasks.master;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.mapreduce.v2.app.TaskAttemptListener;
import org.apache.hadoop.service.Service;
import org.jspecify.annotations.Nullable;

/**
 * Saves a task in uber mode a second. It asks whether it may commit before the master has noted that it wants to, is told
 * no, and sleeps that long. This asks again for it at short intervals. The answer is still Hadoop's.
 */
final class PromptCommits implements InvocationHandler {
    private static final int FURTHER_TRIES = 20;
    private static final long PAUSE_MS = 5;

    private final TaskAttemptListener listener;

    private PromptCommits(TaskAttemptListener listener) {
        this.listener = listener;
    }

    /** Tasks in containers of their own do not go through it: they call the listener's RPC server. */
    static TaskAttemptListener around(TaskAttemptListener listener) {
        return (TaskAttemptListener) Proxy.newProxyInstance(
                PromptCommits.class.getClassLoader(),
                new Class<?>[] {TaskAttemptListener.class, TaskUmbilicalProtocol.class, Service.class},
                new PromptCommits(listener));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        try {
            Object answer = method.invoke(listener, arguments);
            if (method.getName().equals("canCommit")) {
                for (int tries = 0; Objects.equals(answer, false) && tries < FURTHER_TRIES; tries++) {
                    pause();
                    answer = method.invoke(listener, arguments);
                }
            }
            return answer;
        } catch (InvocationTargetException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    private static void pause() {
        try {
            Thread.sleep(PAUSE_MS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
