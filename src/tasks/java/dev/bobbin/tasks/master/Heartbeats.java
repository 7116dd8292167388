package dev.bobbin.tasks.master;

import java.lang.reflect.Field;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.app.MRAppMaster;
import org.apache.hadoop.mapreduce.v2.app.rm.ContainerAllocator;
import org.apache.hadoop.mapreduce.v2.app.rm.RMCommunicator;
import org.slf4j.LoggerFactory;

/**
 * Paces a master's heartbeats to the ResourceManager by the job's age. Asking for containers, receiving them, committing
 * and unregistering each wait for a heartbeat, which matters only to a short job. The interval is a hundredth of the age,
 * until it reaches the configured one: by default one second, after 100 seconds and at most 370 extra heartbeats.
 */
final class Heartbeats {
    private static final int PARTS_OF_AGE = 100;

    // Hadoop reads the setting once, and has no method that changes the interval.
    private final Field communicatorOfAllocator;
    private final Field intervalOfCommunicator;
    private final int shortestMs;
    private int configuredMs;

    private Heartbeats(int shortestMs) throws ReflectiveOperationException {
        this.shortestMs = shortestMs;
        communicatorOfAllocator = Class.forName(MRAppMaster.class.getName() + "$ContainerAllocatorRouter")
                .getDeclaredField("containerAllocator");
        intervalOfCommunicator = RMCommunicator.class.getDeclaredField("rmPollInterval");
        communicatorOfAllocator.setAccessible(true);
        intervalOfCommunicator.setAccessible(true);
    }

    /** Empty on a release of Hadoop that lacks one of the private fields. */
    static Optional<Heartbeats> startingAt(int shortestMs) {
        try {
            return Optional.of(new Heartbeats(shortestMs));
        } catch (ReflectiveOperationException | RuntimeException e) {
            LoggerFactory.getLogger(Heartbeats.class)
                    .warn("Heartbeats keep their configured interval, because of {}", e.toString());
            return Optional.empty();
        }
    }

    /** Call it before the master reads its configuration. */
    void beginQuickly(Configuration conf) {
        configuredMs = conf.getInt(
                MRJobConfig.MR_AM_TO_RM_HEARTBEAT_INTERVAL_MS, MRJobConfig.DEFAULT_MR_AM_TO_RM_HEARTBEAT_INTERVAL_MS);
        conf.setInt(MRJobConfig.MR_AM_TO_RM_HEARTBEAT_INTERVAL_MS, intervalAt(0));
    }

    /** Call it once the master has started. */
    void slowDown(ContainerAllocator allocator) throws IllegalAccessException {
        Object communicator = communicatorOfAllocator.get(allocator);
        Thread pacer = new Thread(() -> pace(communicator), "heartbeat-pacer");
        pacer.setDaemon(true);
        pacer.start();
    }

    private void pace(Object communicator) {
        long start = System.nanoTime();
        try {
            for (int interval = intervalAt(0); interval < configuredMs; ) {
                Thread.sleep(1_000);
                interval = intervalAt(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
                intervalOfCommunicator.setInt(communicator, interval);
            }
        } catch (IllegalAccessException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private int intervalAt(long ageMs) {
        return (int) Math.min(configuredMs, Math.max(shortestMs, ageMs / PARTS_OF_AGE));
    }
}
