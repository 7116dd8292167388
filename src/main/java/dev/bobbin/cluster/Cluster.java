package dev.bobbin.cluster;

import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.cluster.yarn.TaskJars;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The Hadoop installation that an attempt runs on, as engines and job types are handed it. */
public record Cluster(Hadoop hadoop, ResourceManager yarn, TaskJars jars) {
    /** For the service's own calls. Shared: copy it before changing it. */
    public Configuration conf() {
        return hadoop.conf();
    }

    /** A new configuration for tasks in YARN's containers. It asks the ResourceManager how large those can be. */
    public Configuration confForContainers(Map<String, String> requested, String queue) throws IOException {
        if (!hadoop.hasCluster()) {
            throw yarnIsGone();
        }
        Configuration conf = hadoop.confForCluster();
        requested.forEach(conf::set);
        conf.set(MRConfig.FRAMEWORK_NAME, MRConfig.YARN_FRAMEWORK_NAME);
        conf.set(MRJobConfig.QUEUE_NAME, queue);
        conf.setInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_VCORES, yarn.mostCoresInAContainer(queue));
        return conf;
    }

    /** A new configuration for tasks that run inside the service. */
    public Configuration confInService(Map<String, String> requested) {
        // Not a JobConf: the copies of one share its credentials, so jobs would see each other's.
        Configuration conf = new Configuration(hadoop.conf());
        requested.forEach(conf::set);
        conf.set(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME);
        return conf;
    }

    public static JobException yarnIsGone() {
        return new JobException(
                ErrorCode.SUBMISSION_FAILED,
                "The job is for YARN, but the service now has no cluster. Start it with --cluster, then rerun the job.");
    }
}
