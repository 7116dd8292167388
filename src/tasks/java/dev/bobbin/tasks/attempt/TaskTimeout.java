package dev.bobbin.tasks.attempt;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Hadoop documents a task timeout of zero as none, but raises any timeout to twice the interval of progress reports.
 * Bobbin sets that interval, so zero would kill a task that has been silent for two seconds.
 */
public final class TaskTimeout {
    private TaskTimeout() {}

    /** Sets it to 24 days, the most that every reader of the setting can parse. */
    public static void disable(Configuration conf) {
        conf.setInt(MRJobConfig.TASK_TIMEOUT, Integer.MAX_VALUE);
    }

    public static void disableIfZero(Configuration conf) {
        if (conf.getLong(MRJobConfig.TASK_TIMEOUT, 1) <= 0) {
            disable(conf);
        }
    }
}
