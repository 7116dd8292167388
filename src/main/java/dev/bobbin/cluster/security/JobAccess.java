package dev.bobbin.cluster.security;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.yarn.TaskLibrary;
import java.io.IOException;
import java.util.Collection;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.security.TokenCache;

/** Gives a job's tasks the credentials of the file systems that they use. */
public final class JobAccess {
    private JobAccess() {}

    /**
     * S3's keys, and on a secure cluster delegation tokens.
     *
     * @return the libraries that the job's plan must ask for
     */
    public static Set<TaskLibrary> grant(Job job, Configuration serviceConf, Collection<Location> used)
            throws IOException {
        addTokens(job, serviceConf, used);
        return S3Access.grant(job, serviceConf, used);
    }

    /** Hadoop's client gets only the default file system's by itself. Local tasks need none: they have the service's ticket. */
    public static void addTokens(Job job, Configuration serviceConf, Collection<Location> used) throws IOException {
        if (MRConfig.YARN_FRAMEWORK_NAME.equals(job.getConfiguration().get(MRConfig.FRAMEWORK_NAME))) {
            TokenCache.obtainTokensForNamenodes(
                    job.getCredentials(),
                    used.stream()
                            .filter(location -> !location.isLocal() && !location.isS3())
                            .map(location -> location.root().toPath())
                            .distinct()
                            .toArray(org.apache.hadoop.fs.Path[]::new),
                    serviceConf);
        }
    }
}
