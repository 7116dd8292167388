package dev.bobbin.jobtype;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.model.request.JobRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The configuration that a driver finds as its site files: the cluster's, with the request's, and no secret. */
public final class DriverSite {
    private DriverSite() {}

    /** Only what differs from Hadoop's defaults, so that the nodes' own release supplies the rest. */
    public static byte[] of(Configuration childConf) throws IOException {
        Configuration defaults = new JobConf(new YarnConfiguration());
        Configuration site = new Configuration(false);
        // A driver otherwise learns of its job's end up to five seconds late.
        site.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 250);
        site.setInt(Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY, 250);
        site.set("fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem");
        for (Map.Entry<String, String> entry : childConf) {
            if (!entry.getValue().equals(defaults.getRaw(entry.getKey()))) {
                site.set(entry.getKey(), entry.getValue());
            }
        }
        site.unset(MRJobConfig.JOB_NAME);
        if (UserGroupInformation.isSecurityEnabled()) {
            // A driver has no ticket with which to get the timeline server's token.
            site.setBoolean(YarnConfiguration.TIMELINE_SERVICE_ENABLED, false);
        }
        ByteArrayOutputStream xml = new ByteArrayOutputStream();
        site.writeXml(xml);
        return xml.toByteArray();
    }

    /** For a driver on this machine. Its working files stay in its own folder, and go with it. */
    public static Configuration local(Hadoop hadoop, JobRequest request) {
        Configuration conf = hadoop.confForCluster();
        request.conf().forEach(conf::set);
        conf.set(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME);
        conf.set("hadoop.tmp.dir", "${java.io.tmpdir}");
        conf.set(MRConfig.LOCAL_DIR, "${java.io.tmpdir}/local");
        conf.set("mapreduce.jobtracker.staging.root.dir", "${java.io.tmpdir}/staging");
        return conf;
    }
}
