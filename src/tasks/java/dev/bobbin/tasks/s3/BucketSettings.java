package dev.bobbin.tasks.s3;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;

/** S3A's settings for {@link OwnHadoop}, with their secrets: only the node's Hadoop can open the places that hold those. */
final class BucketSettings {
    private static final String PREFIX = "fs.s3a.";
    private static final String KEYS = "^(fs\\.s3a\\..*|bobbin\\.s3\\..*|hadoop\\.tmp\\.dir)$";
    private static final String STORES = "security.credential.provider.path";

    private BucketSettings() {}

    static Map<String, String> of(String bucket, Configuration conf) throws IOException {
        Map<String, String> settings = new HashMap<>(conf.getValByRegex(KEYS));
        settings.keySet().removeIf(key -> key.endsWith(STORES) || isNodesDefault(key, conf));
        Configuration stores = new Configuration(conf);
        stores.set(
                CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH,
                Stream.of("hadoop.", PREFIX, PREFIX + "bucket." + bucket + ".")
                        .flatMap(prefix -> conf.getTrimmedStringCollection(prefix + STORES).stream())
                        .filter(store -> !store.contains("://s3"))
                        .collect(Collectors.joining(",")));
        for (CredentialProvider store : CredentialProviderFactory.getProviders(stores)) {
            for (String alias : store.getAliases()) {
                if (alias.matches(KEYS)) {
                    settings.put(
                            alias, new String(store.getCredentialEntry(alias).getCredential()));
                }
            }
        }
        return settings;
    }

    /** Another release's default can have a form that this S3A cannot read, such as {@code 60s} for a number. */
    private static boolean isNodesDefault(String key, Configuration conf) {
        String[] sources = conf.getPropertySources(key);
        return sources != null && sources.length > 0 && sources[0].equals("core-default.xml");
    }
}
