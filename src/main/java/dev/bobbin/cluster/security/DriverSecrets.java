package dev.bobbin.cluster.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.security.alias.CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH;

import dev.bobbin.cluster.files.Location;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;

/** The secret settings of a file system other than S3. They are kept out of {@code job.xml}, so tasks get them this way. */
final class DriverSecrets {
    private static final String FROM_CREDENTIALS = "user:///";

    private DriverSecrets() {}

    /** A driver finds them with {@link Configuration#getPassword}. */
    static void grant(Job job, Configuration serviceConf, Location location) {
        String prefix = location.scheme().matches("(abfs|wasb)s?") ? "fs.azure." : "fs." + location.scheme() + ".";
        String account = location.authority().substring(location.authority().indexOf('@') + 1);
        SecretKeys secret = new SecretKeys(serviceConf);
        serviceConf.getPropsWithPrefix(prefix).forEach((name, value) -> {
            // Azure's settings for one account end with its host.
            if (secret.test(prefix + name) && (!name.contains(".core.") || name.endsWith("." + account))) {
                job.getCredentials().addSecretKey(new Text(prefix + name), value.getBytes(UTF_8));
                readFromCredentials(job.getConfiguration());
            }
        });
    }

    private static void readFromCredentials(Configuration conf) {
        List<String> providers = new ArrayList<>(conf.getTrimmedStringCollection(CREDENTIAL_PROVIDER_PATH));
        if (!providers.contains(FROM_CREDENTIALS)) {
            providers.add(0, FROM_CREDENTIALS);
            conf.set(CREDENTIAL_PROVIDER_PATH, String.join(",", providers));
        }
    }
}
