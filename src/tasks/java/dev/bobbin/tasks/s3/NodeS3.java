package dev.bobbin.tasks.s3;

import java.net.URL;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.VersionInfo;

/** Chooses how a task reaches S3. Only the node knows which Hadoop it has. */
public final class NodeS3 {
    /** The only release that all of Bobbin's S3A links with. */
    private static final String BUILT_FOR = "3.3.6";

    private static final String S3A = "org.apache.hadoop.fs.s3a.S3AFileSystem";

    private NodeS3() {}

    /** Changes nothing where the node has an S3A of its own, or can run Bobbin's directly. */
    public static void adapt(Configuration conf) {
        URL s3a = conf.getResource(S3A.replace('.', '/') + ".class");
        if (VersionInfo.getVersion().startsWith(BUILT_FOR)
                || (s3a != null && !s3a.toString().contains("bobbin-s3"))) {
            return;
        }
        for (String scheme : new String[] {"s3a", "s3"}) {
            if (S3A.equals(conf.get("fs." + scheme + ".impl", S3A))) {
                conf.set("fs." + scheme + ".impl", BridgedS3.class.getName());
            }
        }
        // S3A's own committers take no other file system.
        conf.set(
                "mapreduce.outputcommitter.factory.scheme.s3a",
                "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory");
    }
}
