package dev.bobbin.threads;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import org.apache.kafka.common.KafkaException;
import org.jboss.logging.Logger;

/** A thread that starts its work afresh after any failure, until it is stopped. That is how outages are waited out. */
public final class RestartingLoop {
    private static final Logger LOG = Logger.getLogger(RestartingLoop.class);
    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

    /** Runs while {@link #isRunning()}, and is interrupted by a stop. */
    public interface Work {
        void run() throws InterruptedException;
    }

    private final Work work;
    private final Thread thread;
    private volatile boolean running;
    private String lastProblem = "";

    public RestartingLoop(String name, Work work) {
        this.work = work;
        this.thread = new Thread(this::runUntilStopped, name);
        thread.setDaemon(true);
    }

    public void start() {
        running = true;
        thread.start();
    }

    public boolean isRunning() {
        return running;
    }

    /** True only after an {@link Error}, which a restart of the process is the cure for. */
    public boolean hasDied() {
        return running && thread.getState() == Thread.State.TERMINATED;
    }

    public void stop() {
        running = false;
        thread.interrupt();
        Uninterruptibles.joinUninterruptibly(thread, STOP_TIMEOUT);
    }

    private void runUntilStopped() {
        while (running) {
            try {
                work.run();
            } catch (InterruptedException | RuntimeException e) {
                if (running) {
                    report(e);
                    Uninterruptibles.sleepUninterruptibly(PAUSE);
                }
            }
        }
    }

    private void report(Exception failure) {
        String problem = failure.toString();
        if (!problem.equals(lastProblem)) {
            LOG.warnf(
                    failure instanceof KafkaException ? null : failure,
                    "%s starts again after: %s",
                    thread.getName(),
                    problem);
        }
        lastProblem = problem;
    }
}
