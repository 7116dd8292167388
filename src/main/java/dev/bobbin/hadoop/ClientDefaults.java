package dev.bobbin.hadoop;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Bobbin's defaults for Hadoop's clients. The cluster's own files and the operator's overrides win over them. */
final class ClientDefaults {
    private static final Map<String, String> VALUES = Map.of(
            // Closing a file waits for the NameNode to learn of its last block: by default 400 ms, doubling.
            "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "5",
            "dfs.client.block.write.locateFollowingBlock.retries", "12");

    private ClientDefaults() {}

    static void addTo(Configuration conf) {
        Configuration defaults = new Configuration(false);
        VALUES.forEach(defaults::set);
        conf.addResource(defaults);
    }
}
