package dev.bobbin.cluster.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.tasks.s3.WebIdentityRole;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.Constants;
import org.apache.hadoop.fs.s3a.S3AUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;

/** Lets a job's tasks reach S3 on nodes that have neither S3A nor keys. */
public final class S3Access {
    private static final String PREFIX = "fs.s3a.";
    private static final List<String> SECRETS = List.of(
            Constants.ACCESS_KEY,
            Constants.SECRET_KEY,
            Constants.SESSION_TOKEN,
            Constants.S3_ENCRYPTION_ALGORITHM,
            Constants.S3_ENCRYPTION_KEY,
            Constants.PROXY_USERNAME,
            Constants.PROXY_PASSWORD);
    private static final Map<String, String> VARIABLES = Map.of(
            Constants.ACCESS_KEY, "AWS_ACCESS_KEY_ID",
            Constants.SECRET_KEY, "AWS_SECRET_ACCESS_KEY",
            Constants.SESSION_TOKEN, "AWS_SESSION_TOKEN");

    private S3Access() {}

    /**
     * Gives {@code job} the keys of the buckets among {@code used}, in its credentials and never in its configuration.
     * Does nothing for other file systems.
     *
     * @param serviceConf {@link Hadoop#conf()}, which has the keys
     * @return the libraries that the job's plan must ask for
     */
    public static Set<TaskLibrary> grant(Job job, Configuration serviceConf, Collection<Location> used)
            throws IOException {
        return grant(job, serviceConf, used, System.getenv());
    }

    static Set<TaskLibrary> grant(
            Job job, Configuration serviceConf, Collection<Location> used, Map<String, String> environment)
            throws IOException {
        Set<String> buckets = Stream.concat(
                        used.stream(), Stream.of(Location.of(new Path(FileSystem.getDefaultUri(serviceConf)))))
                .filter(location -> location.scheme().equals("s3a"))
                .map(Location::authority)
                .collect(Collectors.toSet());
        for (String bucket : buckets) {
            // The file system's own configuration has the bucket's options and key stores applied.
            FileSystem fs = new Path("s3a", bucket, "/").getFileSystem(serviceConf);
            Configuration conf = fs.getConf();
            String providers = conf.get(Constants.AWS_CREDENTIALS_PROVIDER, "");
            Map<String, String> secrets = new HashMap<>();
            for (String key : SECRETS) {
                secrets.put(key, S3AUtils.lookupPassword(bucket, conf, key));
            }
            Map<String, String> fromFiles = new S3KeyFiles(fs.getUri(), conf).read();
            boolean hasKeys = !"".equals(secrets.get(Constants.ACCESS_KEY));
            if (!fromFiles.isEmpty()) {
                secrets.remove(Constants.SESSION_TOKEN);
                secrets.putAll(fromFiles);
            } else if (!hasKeys && takesKeysFrom(environment, providers)) {
                VARIABLES.forEach((key, variable) -> secrets.put(key, environment.getOrDefault(variable, "")));
                job.getConfiguration()
                        .setStrings(
                                forBucket(bucket, Constants.AWS_CREDENTIALS_PROVIDER),
                                "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider",
                                "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
            } else if (!hasKeys && providers.contains(WebIdentityRole.class.getName())) {
                grantRole(job, bucket, conf);
            }
            secrets.values().removeIf(String::isEmpty);
            secrets.forEach((key, value) ->
                    job.getCredentials().addSecretKey(new Text(forBucket(bucket, key)), value.getBytes(UTF_8)));
            // With this provider S3A looks for its secrets in the task's credentials.
            job.getConfiguration().set(forBucket(bucket, Constants.S3A_SECURITY_CREDENTIAL_PROVIDER_PATH), "user:///");
        }
        return buckets.isEmpty() ? Set.of() : Set.of(TaskLibrary.S3);
    }

    /** A node that cannot reach STS goes on to its own role. */
    private static void grantRole(Job job, String bucket, Configuration conf) {
        String token = new SecretFile("AWS_WEB_IDENTITY_TOKEN_FILE", conf.get(WebIdentityRole.TOKEN_FILE)).token();
        job.getCredentials().addSecretKey(new Text(WebIdentityRole.TOKEN), token.getBytes(UTF_8));
        Configuration tasks = job.getConfiguration();
        Stream.of(WebIdentityRole.ROLE, WebIdentityRole.REGION).forEach(key -> tasks.set(key, conf.get(key)));
        tasks.setStrings(
                forBucket(bucket, Constants.AWS_CREDENTIALS_PROVIDER),
                WebIdentityRole.class.getName(),
                // Hadoop's own provider for it came with 3.3, and a node may have an older S3A.
                "com.amazonaws.auth.InstanceProfileCredentialsProvider");
    }

    private static boolean takesKeysFrom(Map<String, String> environment, String providers) {
        return environment.containsKey("AWS_ACCESS_KEY_ID")
                && (providers.contains("EnvironmentVariableCredentialsProvider")
                        || providers.contains("DefaultAWSCredentialsProviderChain"));
    }

    static String forBucket(String bucket, String key) {
        return Constants.FS_S3A_BUCKET_PREFIX + bucket + "." + key.substring(PREFIX.length());
    }
}
