package dev.bobbin.tasks.master;

import java.lang.reflect.Field;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.app.MRAppMaster;
import org.apache.hadoop.mapreduce.v2.app.rm.ContainerAllocator;
import org.apache.hadoop.mapreduce.v2.app.rm.RMCommunicator;

/**
 * Paces a master's heartbeats to the ResourceManager by the job's age. Asking for containers and receiving them each wait
 * for a heartbeat, which matters only to a short job. The interval is a hundredth of the age, until it reaches the
 * configured one: by default one second, after 100 seconds and about 370 extra heartbeats.
 */
final class Heartbeats {
    private static final int SHORTEST_MS = 25;
    private static final int PARTS_OF_AGE = 100;

    // Hadoop reads the setting once, and has no method that changes the interval.
    private final Field communicatorOfAllocator;
    private final Field intervalOfCommunicator;
    private int configuredMs;

    Heartbeats() throws ReflectiveOperationException {
        communicatorOfAllocator = Class.forName(MRAppMaster.class.getName() + "$ContainerAllocatorRouter")
                .getDeclaredField("containerAllocator");
        intervalOfCommunicator = RMCommunicator.class.getDeclaredField("rmPollInterval");
        communicatorOfAllocator.setAccessible(true);
        intervalOfCommunicator.setAccessible(true);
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
        return (int) Math.min(configuredMs, Math.max(SHORTEST_MS, ageMs / PARTS_OF_AGE));
    }
}
