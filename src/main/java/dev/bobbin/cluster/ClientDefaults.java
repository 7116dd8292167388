package dev.bobbin.cluster;

import dev.bobbin.cluster.files.LocalDisk;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** What Bobbin changes in Hadoop's clients. The operator's overrides win over all of it. */
final class ClientDefaults {
    /** For the service and its tasks, unless the cluster's files say otherwise. */
    private static final Map<String, String> EVERYWHERE = Map.of(
            // Closing a file waits for the NameNode to learn of its last block: by default 400 ms, doubling.
            "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "5",
            "dfs.client.block.write.locateFollowingBlock.retries", "14");

    /** The dispatcher waits outages out by calling again, so a single call gives up within about 20 seconds. */
    private static final Map<String, String> SERVICE_ONLY = Map.ofEntries(
            Map.entry("ipc.client.connect.timeout", "4000"),
            Map.entry("ipc.client.connect.max.retries", "2"),
            Map.entry("ipc.client.connect.max.retries.on.timeouts", "2"),
            Map.entry("ipc.client.rpc-timeout.ms", "10000"),
            Map.entry("hadoop.kerberos.min.seconds.before.relogin", "3"),
            Map.entry("dfs.client.retry.policy.enabled", "false"),
            Map.entry("dfs.client.retry.max.attempts", "3"),
            Map.entry("dfs.client.failover.max.attempts", "3"),
            Map.entry("dfs.client.failover.sleep.base.millis", "200"),
            Map.entry("dfs.client.failover.sleep.max.millis", "1000"),
            // S3A's retries multiply the AWS SDK's.
            Map.entry("fs.s3a.attempts.maximum", "1"),
            Map.entry("fs.s3a.retry.limit", "1"),
            // A 503 has a limit of its own, whose default doubles the pause twenty times.
            Map.entry("fs.s3a.retry.throttle.limit", "3"),
            Map.entry("fs.s3a.connection.establish.timeout", "4000"),
            Map.entry("fs.s3a.connection.timeout", "5000"),
            Map.entry("fs.file.impl", LocalDisk.class.getName()),
            // The cache ignores configuration, and could hand out Hadoop's own local file system instead.
            Map.entry("fs.file.impl.disable.cache", "true"));

    private ClientDefaults() {}

    static void addTo(Configuration conf) {
        Configuration defaults = new Configuration(false);
        EVERYWHERE.forEach(defaults::set);
        conf.addResource(defaults);
    }

    static void setForService(Configuration conf) {
        SERVICE_ONLY.forEach(conf::set);
    }
}
