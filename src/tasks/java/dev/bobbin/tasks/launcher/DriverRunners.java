package dev.bobbin.tasks.launcher;

import dev.bobbin.tasks.protocol.Artifact;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.ResourceMgrDelegate;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Gives a driver's jobs Bobbin's runners. It is first on the driver's class path, so it needs no help from the driver. */
public final class DriverRunners extends ClientProtocolProvider {
    @Override
    public ClientProtocol create(Configuration conf) throws IOException {
        return MRConfig.YARN_FRAMEWORK_NAME.equals(conf.get(MRConfig.FRAMEWORK_NAME))
                ? new ChildYarnRunner(conf, new ResourceMgrDelegate(new YarnConfiguration(conf)))
                : new ChildLocalRunner(conf);
    }

    @Override
    public ClientProtocol create(InetSocketAddress address, Configuration conf) throws IOException {
        return create(conf);
    }

    @Override
    @SuppressWarnings("PatternMatchingInstanceof") // Java 8.
    public void close(ClientProtocol runner) throws IOException {
        if (runner instanceof ChildYarnRunner) {
            ((ChildYarnRunner) runner).close();
        }
    }

    /** Hands the request's files to a job's tasks, from the cache. */
    @SuppressWarnings("deprecation") // The only form that takes a configuration, on every Hadoop 3.
    static void addArtifacts(Configuration jobConf, boolean withJars) throws IOException {
        DriverFolder folder = DriverFolder.current();
        for (Artifact artifact : folder.spec().artifacts()) {
            if (artifact.kind() != Artifact.Kind.JAR && isLinked(jobConf, artifact.name())) {
                // The driver passes it on by itself, or reuses an earlier job's configuration.
                continue;
            }
            URI link = artifact.linkedAs(artifact.name());
            if (artifact.kind() == Artifact.Kind.JAR) {
                if (withJars && folder.fileOf(artifact).toString().equals(jobConf.get(MRJobConfig.JAR))) {
                    jobConf.set(MRJobConfig.JAR, artifact.cached().toString());
                }
            } else if (artifact.kind().isArchive()) {
                org.apache.hadoop.mapreduce.filecache.DistributedCache.addCacheArchive(link, jobConf);
            } else if (withJars || artifact.kind() == Artifact.Kind.FILE) {
                // Every .jar in a task's working folder is on its class path.
                org.apache.hadoop.mapreduce.filecache.DistributedCache.addCacheFile(link, jobConf);
            }
        }
    }

    private static boolean isLinked(Configuration jobConf, String name) {
        return Stream.of(MRJobConfig.CACHE_FILES, MRJobConfig.CACHE_ARCHIVES, "tmpfiles", "tmpjars", "tmparchives")
                .flatMap(key -> jobConf.getStringCollection(key).stream())
                .anyMatch(uri -> uri.endsWith("#" + name) || (!uri.contains("#") && uri.endsWith("/" + name)));
    }
}
