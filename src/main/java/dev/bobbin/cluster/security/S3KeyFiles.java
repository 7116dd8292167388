package dev.bobbin.cluster.security;

import static java.util.Objects.requireNonNull;
import static org.apache.hadoop.fs.s3a.Constants.ACCESS_KEY;
import static org.apache.hadoop.fs.s3a.Constants.SECRET_KEY;
import static org.apache.hadoop.fs.s3a.Constants.SESSION_TOKEN;

import com.amazonaws.auth.AWSCredentials;
import com.amazonaws.auth.AWSCredentialsProvider;
import com.amazonaws.auth.BasicAWSCredentials;
import com.amazonaws.auth.BasicSessionCredentials;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.s3a.auth.NoAwsCredentialsException;

/** A bucket's keys from the files in {@code fs.s3a.access.key.file} and its like. S3A asks for them for each call. */
public final class S3KeyFiles implements AWSCredentialsProvider {
    static final String SUFFIX = ".file";

    private final Map<String, SecretFile> files = new HashMap<>();

    /** A bucket's own keys, in files or not, come before those for all buckets. S3A calls this by reflection. */
    public S3KeyFiles(URI bucket, Configuration conf) throws IOException {
        String ownKey = S3Access.forBucket(bucket.getAuthority(), ACCESS_KEY);
        boolean own = conf.get(ownKey + SUFFIX) != null || conf.getPassword(ownKey) != null;
        for (String key : List.of(ACCESS_KEY, SECRET_KEY, SESSION_TOKEN)) {
            String setting = (own ? S3Access.forBucket(bucket.getAuthority(), key) : key) + SUFFIX;
            String file = conf.getTrimmed(setting, "");
            if (!file.isEmpty()) {
                files.put(key, new SecretFile(setting, file));
            }
        }
    }

    /** By their names in Hadoop. It is empty if this bucket's keys are not in files. */
    Map<String, String> read() {
        if (!files.keySet().containsAll(List.of(ACCESS_KEY, SECRET_KEY))) {
            return Map.of();
        }
        // Files that are swapped between two of these reads would give half of each pair.
        Map<String, String> keys = readOnce();
        return keys.equals(readOnce()) ? keys : readOnce();
    }

    private Map<String, String> readOnce() {
        return Map.copyOf(Maps.transformValues(files, SecretFile::token));
    }

    @Override
    public AWSCredentials getCredentials() {
        Map<String, String> keys = read();
        if (keys.isEmpty()) {
            throw new NoAwsCredentialsException("S3KeyFiles", "The bucket has no key files");
        }
        String access = requireNonNull(keys.get(ACCESS_KEY));
        String secret = requireNonNull(keys.get(SECRET_KEY));
        return keys.containsKey(SESSION_TOKEN)
                ? new BasicSessionCredentials(access, secret, keys.get(SESSION_TOKEN))
                : new BasicAWSCredentials(access, secret);
    }

    @Override
    public void refresh() {}
}
