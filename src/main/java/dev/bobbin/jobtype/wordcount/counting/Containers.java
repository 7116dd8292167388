package dev.bobbin.jobtype.wordcount.counting;

import static org.apache.hadoop.mapreduce.MRJobConfig.COMPLETED_MAPS_FOR_REDUCE_SLOWSTART;
import static org.apache.hadoop.mapreduce.MRJobConfig.DEFAULT_MR_AM_VMEM_MB;
import static org.apache.hadoop.mapreduce.MRJobConfig.IO_SORT_MB;
import static org.apache.hadoop.mapreduce.MRJobConfig.JOB_UBERTASK_ENABLE;
import static org.apache.hadoop.mapreduce.MRJobConfig.JOB_UBERTASK_MAXBYTES;
import static org.apache.hadoop.mapreduce.MRJobConfig.MAP_CPU_VCORES;
import static org.apache.hadoop.mapreduce.MRJobConfig.MAP_MEMORY_MB;
import static org.apache.hadoop.mapreduce.MRJobConfig.MR_AM_COMMAND_OPTS;
import static org.apache.hadoop.mapreduce.MRJobConfig.MR_AM_CPU_VCORES;
import static org.apache.hadoop.mapreduce.MRJobConfig.MR_AM_VMEM_MB;
import static org.apache.hadoop.mapreduce.MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES;

import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Asks for the cores and memory that a count's tasks use. The request's own {@code conf} always wins. */
final class Containers {
    private static final int LOCAL_BUFFER_MB = 8;

    private final Configuration conf;
    private final Set<String> requested;

    Containers(Configuration conf, Set<String> requested) {
        this.conf = conf;
        this.requested = requested;
    }

    /** Hadoop sizes its buffers as if each task had the heap to itself. */
    void inService() {
        suggest(IO_SORT_MB, LOCAL_BUFFER_MB);
        suggest(REDUCE_MEMORY_TOTAL_BYTES, LOCAL_BUFFER_MB << 20);
    }

    /** Returns the number of cores granted. */
    int inMaster(int cores) {
        suggest(JOB_UBERTASK_ENABLE, true);
        if (!conf.getBoolean(JOB_UBERTASK_ENABLE, true)) {
            return ofTheirOwn(cores);
        }
        suggest(JOB_UBERTASK_MAXBYTES, Long.MAX_VALUE);
        // Hadoop runs a task in the master only if the master's container is at least as large as the task's.
        suggest(
                MAP_CPU_VCORES,
                requested.contains(MR_AM_CPU_VCORES) ? conf.getInt(MR_AM_CPU_VCORES, 1) : available(cores));
        suggest(MR_AM_CPU_VCORES, conf.getInt(MAP_CPU_VCORES, 1));
        int masterMb = conf.getInt(MR_AM_VMEM_MB, DEFAULT_MR_AM_VMEM_MB);
        suggest(MAP_MEMORY_MB, masterMb);
        suggest(MR_AM_VMEM_MB, Math.max(masterMb, conf.getInt(MAP_MEMORY_MB, 0)));
        // Tables take their size from the heap, and Hadoop does not fit the master's heap to its container.
        suggest(
                MR_AM_COMMAND_OPTS,
                conf.get(MR_AM_COMMAND_OPTS, "").replaceAll("-Xm[sx]\\S+", "").strip() + " -Xmx"
                        + conf.getInt(MR_AM_VMEM_MB, masterMb) * 2 / 3 + "m");
        return conf.getInt(MAP_CPU_VCORES, 1);
    }

    /** Returns the number of cores granted to each map. */
    int ofTheirOwn(int cores) {
        suggest(JOB_UBERTASK_ENABLE, false);
        suggest(MAP_CPU_VCORES, available(cores));
        // Maps send little, so reducers that start early would only hold containers.
        suggest(COMPLETED_MAPS_FOR_REDUCE_SLOWSTART, 0.95);
        return conf.getInt(MAP_CPU_VCORES, 1);
    }

    private int available(int cores) {
        return Math.min(
                cores,
                conf.getInt(
                        YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_VCORES,
                        YarnConfiguration.DEFAULT_RM_SCHEDULER_MAXIMUM_ALLOCATION_VCORES));
    }

    private void suggest(String key, Object value) {
        if (!requested.contains(key)) {
            conf.set(key, value.toString());
        }
    }
}
