package dev.bobbin.engine.yarn;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.tasks.attempt.TaskTimeout;
import dev.bobbin.tasks.launcher.AddressSpace;
import dev.bobbin.tasks.launcher.ClassList;
import dev.bobbin.tasks.launcher.QuickStart;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Settings for the application master, so that a job spends its time working and not waiting. */
final class MasterTuning {
    private static final String JAVA_9_OPTIONS = MRJobConfig.MR_AM_ENV + ".JDK_JAVA_OPTIONS";

    private MasterTuning() {}

    static void forEveryJob(Configuration conf) {
        // The master's web page needs this on Java 17. Java 8 would refuse the flag, but ignores the variable.
        append(conf, JAVA_9_OPTIONS, "--add-opens=java.base/java.lang=ALL-UNNAMED");
        conf.setLong(MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL, 1_000);
        TaskTimeout.disableIfZero(conf);
    }

    /** For the jobs whose tasks are Bobbin's own. */
    static void forOwnTasks(Configuration conf) {
        // Each round of containers waits for a heartbeat, by default a second apart. A job in uber mode asks for none.
        if (!conf.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false)) {
            conf.setInt(MRJobConfig.MR_AM_TO_RM_HEARTBEAT_INTERVAL_MS, 250);
        }
        // Their libraries are relocated, and that class loader would hide the task jars from the master.
        conf.setBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, false);
        String options = String.join(" ", AddressSpace.OPTIONS);
        append(conf, MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, options);
        for (String key : List.of(MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS, MRJobConfig.MAPRED_REDUCE_ADMIN_JAVA_OPTS)) {
            conf.setIfUnset(key, MRJobConfig.DEFAULT_MAPRED_ADMIN_JAVA_OPTS);
            append(conf, key, options);
        }
    }

    static void forQuickStart(Configuration conf) {
        // A new master would have next to nothing to recover, and Bobbin retries with a clean slate.
        conf.setInt(MRJobConfig.MR_AM_MAX_ATTEMPTS, 1);
        conf.setInt(MRJobConfig.MR_AM_TASK_LISTENER_THREAD_COUNT, 4);
        QuickStart.forMaster(conf);
        append(conf, MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, "-XX:-UsePerfData");
    }

    static void forS3(Configuration conf) {
        append(conf, MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, "-D" + ClassList.USES_S3 + "=true");
    }

    private static void append(Configuration conf, String key, String options) {
        conf.set(key, (requireNonNullElse(conf.getRaw(key), "") + " " + options).strip());
    }
}
