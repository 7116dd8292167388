package dev.bobbin.jobtype;

import dev.bobbin.tasks.master.MasterLaunch;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;

/** Lets a job start another application master than Hadoop's, for which Hadoop has no setting. */
public final class MasterClass {
    /** Named and not linked: the service does not have its superclass. */
    private static final String HEADLESS = "dev.bobbin.tasks.master.HeadlessMaster";

    private static final String KEY = "bobbin.master.class";

    private MasterClass() {}

    /** For a job that lasts seconds, or a launcher. */
    public static void useHeadless(Configuration conf) {
        conf.set(KEY, HEADLESS);
    }

    public static void applyTo(ContainerLaunchContext master, Configuration conf) {
        MasterLaunch.useClass(master, conf.get(KEY, MRJobConfig.APPLICATION_MASTER_CLASS));
    }
}
