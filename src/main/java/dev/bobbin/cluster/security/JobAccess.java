package dev.bobbin.cluster.security;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.yarn.TaskLibrary;
import java.io.IOException;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.security.Credentials;

/** Gives a job's tasks the credentials of the file systems that they use. */
public final class JobAccess {
    private static final String SCHEMES = "bobbin.file-system-schemes";

    private JobAccess() {}

    /**
     * Keys, and on a secure cluster delegation tokens.
     *
     * @return the libraries that the job's plan must ask for
     */
    public static Set<TaskLibrary> grant(Job job, Configuration serviceConf, Collection<Location> used)
            throws IOException {
        grantExceptS3(job, serviceConf, used);
        return S3Access.grant(job, serviceConf, used);
    }

    public static void grantExceptS3(Job job, Configuration serviceConf, Collection<Location> used) throws IOException {
        addTokens(job, serviceConf, used);
        Set<String> schemes = new TreeSet<>(schemesOf(job));
        for (Location root : used.stream().map(Location::root).distinct().toList()) {
            schemes.add(root.scheme());
            if (!root.isS3()) {
                DriverSecrets.grant(job, serviceConf, root);
            }
        }
        job.getConfiguration().set(SCHEMES, String.join(",", schemes));
    }

    /** Of the file systems that have been granted, whose drivers the tasks need. */
    public static Collection<String> schemesOf(Job job) {
        return job.getConfiguration().getTrimmedStringCollection(SCHEMES);
    }

    /** Hadoop's client gets only the default file system's by itself. Local tasks need none: they have the service's ticket. */
    public static void addTokens(Job job, Configuration serviceConf, Collection<Location> used) throws IOException {
        if (MRConfig.YARN_FRAMEWORK_NAME.equals(job.getConfiguration().get(MRConfig.FRAMEWORK_NAME))) {
            addTokens(job.getCredentials(), serviceConf, used);
        }
    }

    /** Without Kerberos there are none. */
    public static void addTokens(Credentials tokens, Configuration serviceConf, Collection<Location> used)
            throws IOException {
        TokenCache.obtainTokensForNamenodes(
                tokens,
                used.stream()
                        .filter(location -> !location.isLocal() && !location.isS3())
                        .map(location -> location.root().toPath())
                        .distinct()
                        .toArray(org.apache.hadoop.fs.Path[]::new),
                serviceConf);
    }
}
