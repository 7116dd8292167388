package dev.bobbin.testing;

import com.amazonaws.auth.AWSStaticCredentialsProvider;
import com.amazonaws.auth.BasicAWSCredentials;
import com.amazonaws.client.builder.AwsClientBuilder.EndpointConfiguration;
import com.amazonaws.services.s3.AmazonS3;
import com.amazonaws.services.s3.AmazonS3ClientBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** S3Proxy on loopback, in a JVM of its own. It checks signatures and keeps objects in memory. */
public final class S3Server {
    public static final String ACCESS_KEY = "marker-s3-access-key";
    public static final String SECRET_KEY = "marker-s3-secret-key";

    private static final String REGION = "us-east-1";

    private static S3Server shared;

    private final String endpoint;
    private final AmazonS3 client;

    private S3Server(List<String> jvmOptions) throws IOException {
        int port = Ports.free();
        this.endpoint = "http://127.0.0.1:" + port;
        Path dir = ServerFiles.newFolder("s3");
        Path settings = Files.write(
                dir.resolve("s3proxy.properties"),
                List.of(
                        "s3proxy.endpoint=" + endpoint,
                        "s3proxy.authorization=aws-v2-or-v4",
                        "s3proxy.identity=" + ACCESS_KEY,
                        "s3proxy.credential=" + SECRET_KEY,
                        "s3proxy.ignore-unknown-headers=true",
                        "jclouds.provider=transient",
                        "jclouds.identity=unused",
                        "jclouds.credential=unused"));
        JavaProcess.mainClass(ServerFiles.jars("s3").resolve("*").toString(), "org.gaul.s3proxy.Main")
                .jvmOptions(jvmOptions)
                .args("--properties", settings.toString())
                .start(dir.resolve("s3proxy.log"))
                .awaitUntil("S3 listens", Duration.ofMinutes(1), () -> Ports.isListening(port));
        this.client = AmazonS3ClientBuilder.standard()
                .withEndpointConfiguration(new EndpointConfiguration(endpoint, REGION))
                .withCredentials(new AWSStaticCredentialsProvider(new BasicAWSCredentials(ACCESS_KEY, SECRET_KEY)))
                .enablePathStyleAccess()
                .build();
    }

    /** The one server of this JVM, started on first use and killed on exit. */
    public static synchronized S3Server shared() {
        if (shared == null) {
            try {
                shared = new S3Server(JavaProcess.QUICK_START);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    /** With the JVM's full compiler, without which checksums and signatures would take most of a transfer's time. */
    public static S3Server forBenchmark() throws IOException {
        return new S3Server(List.of("-XX:+UseSerialGC", "-Xms3g"));
    }

    /** Creates a bucket and returns its URI, such as {@code s3a://bucket-1f2e}. */
    public String newBucket() {
        return "s3a://" + client.createBucket("bucket-" + UUID.randomUUID()).getName();
    }

    /** The Hadoop settings that lead S3A here, keys included. */
    public Map<String, String> properties() {
        return Map.of(
                "fs.s3a.endpoint", endpoint,
                "fs.s3a.endpoint.region", REGION,
                "fs.s3a.path.style.access", "true",
                "fs.s3a.connection.ssl.enabled", "false",
                "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "fs.s3a.access.key", ACCESS_KEY,
                "fs.s3a.secret.key", SECRET_KEY);
    }
}
