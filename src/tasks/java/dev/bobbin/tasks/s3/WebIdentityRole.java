package dev.bobbin.tasks.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.ClientConfiguration;
import com.amazonaws.auth.AWSCredentials;
import com.amazonaws.auth.AWSCredentialsProvider;
import com.amazonaws.auth.AWSStaticCredentialsProvider;
import com.amazonaws.auth.AnonymousAWSCredentials;
import com.amazonaws.auth.STSAssumeRoleWithWebIdentitySessionCredentialsProvider;
import com.amazonaws.client.builder.AwsClientBuilder.EndpointConfiguration;
import com.amazonaws.services.securitytoken.AWSSecurityTokenService;
import com.amazonaws.services.securitytoken.AWSSecurityTokenServiceClientBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;

/**
 * The role of the service's Kubernetes account, for the service and its tasks. A task gets the account's token rather
 * than a session, which would end after an hour.
 */
public final class WebIdentityRole implements AWSCredentialsProvider, Closeable {
    public static final String ROLE = "bobbin.s3.role";
    public static final String REGION = "bobbin.s3.role.region";
    /** Set only in the service. */
    public static final String TOKEN_FILE = "bobbin.s3.role.token-file";
    /** Among a task's credentials. */
    public static final String TOKEN = "bobbin.s3.role.token";

    private static final int TIMEOUT_MS = 4_000;

    private final AWSSecurityTokenService sts;
    private final STSAssumeRoleWithWebIdentitySessionCredentialsProvider sessions;

    /** S3A calls this by reflection. */
    public WebIdentityRole(Configuration conf) throws IOException {
        String endpoint = conf.getTrimmed("fs.s3a.assumed.role.sts.endpoint", "");
        String region = conf.get(REGION);
        AWSSecurityTokenServiceClientBuilder client = AWSSecurityTokenServiceClientBuilder.standard()
                .withCredentials(new AWSStaticCredentialsProvider(new AnonymousAWSCredentials()))
                .withClientConfiguration(new ClientConfiguration()
                        .withConnectionTimeout(TIMEOUT_MS)
                        .withSocketTimeout(TIMEOUT_MS));
        sts = endpoint.isEmpty()
                ? client.withRegion(region).build()
                : client.withEndpointConfiguration(new EndpointConfiguration(endpoint, region))
                        .build();
        sessions = new STSAssumeRoleWithWebIdentitySessionCredentialsProvider.Builder(
                        conf.get(ROLE), "bobbin", tokenFile(conf))
                .withStsClient(sts)
                .build();
    }

    /** The SDK takes a token only from a file. A task's is private, and goes with its container. */
    private static String tokenFile(Configuration conf) throws IOException {
        String own = conf.get(TOKEN_FILE);
        if (own != null) {
            return own;
        }
        char[] token = Objects.requireNonNull(conf.getPassword(TOKEN), TOKEN);
        Path file = Files.createTempFile("web-identity", "");
        file.toFile().deleteOnExit();
        return Files.write(file, new String(token).getBytes(UTF_8)).toString();
    }

    @Override
    public AWSCredentials getCredentials() {
        return sessions.getCredentials();
    }

    @Override
    public void refresh() {
        sessions.refresh();
    }

    @Override
    public void close() {
        sessions.close();
        sts.shutdown();
    }
}
