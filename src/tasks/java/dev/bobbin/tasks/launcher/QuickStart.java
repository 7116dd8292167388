package dev.bobbin.tasks.launcher;

import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * JVM options that trade peak speed for a quick start: only the first compiler, C1, and the serial collector. They go before
 * the cluster's and the job's options, so that those win.
 */
public final class QuickStart {
    static final String FIRST_COMPILER_ONLY = "-XX:TieredStopAtLevel=1";
    private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC\\b");

    private QuickStart() {}

    public static void forMaster(Configuration conf) {
        add(conf, MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, "", conf.get(MRJobConfig.MR_AM_COMMAND_OPTS, ""));
    }

    static void forTasks(Configuration conf) {
        String ofBoth = conf.get("mapred.child.java.opts", "");
        add(
                conf,
                MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS,
                MRJobConfig.DEFAULT_MAPRED_ADMIN_JAVA_OPTS,
                conf.get(MRJobConfig.MAP_JAVA_OPTS, ofBoth));
        add(
                conf,
                MRJobConfig.MAPRED_REDUCE_ADMIN_JAVA_OPTS,
                MRJobConfig.DEFAULT_MAPRED_ADMIN_JAVA_OPTS,
                conf.get(MRJobConfig.REDUCE_JAVA_OPTS, ofBoth));
    }

    private static void add(Configuration conf, String adminKey, String ifUnset, String jobsOptions) {
        // A JVM that is given two collectors does not start.
        boolean hasCollector =
                COLLECTOR.matcher(conf.get(adminKey, "") + " " + jobsOptions).find();
        String present = conf.getRaw(adminKey);
        conf.set(
                adminKey,
                FIRST_COMPILER_ONLY
                        + (hasCollector ? " " : " -XX:+UseSerialGC ")
                        + (present == null ? ifUnset : present));
    }
}
