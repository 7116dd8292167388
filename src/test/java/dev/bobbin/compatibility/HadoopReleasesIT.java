package dev.bobbin.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.jobtype.jar.Jars;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Daemons and containers of other releases, which have no S3A. */
@Tag("compatibility")
class HadoopReleasesIT {
    private final String bucket = S3Server.shared().newBucket();

    @ParameterizedTest
    @MethodSource("releases")
    void everyTypeOfJobRunsOnHdfsAndOnS3(String release) throws Exception {
        try (Elsewhere site = new Elsewhere(HadoopCluster.Options.FAST.withRelease(release));
                FileSystem s3 = FileSystem.newInstance(
                        URI.create(bucket),
                        TestHadoop.with(S3Server.shared().properties()).conf())) {
            useS3WithAKeyStore(site);
            site.bobbin.start();
            site.threeJobs.runAndCheck();

            try (OutputStream earlier = s3.create(new Path("/raw/orders.csv"))) {
                earlier.write('x');
            }
            Jars.assertEnded(
                    site.bobbin.run(Map.of(
                            "type", "ftp-ingest",
                            "requestId", "pull",
                            "server", "partner",
                            "sourcePath", "/",
                            "outputPath", bucket + "/raw",
                            "overwrite", true)),
                    "SUCCEEDED");
            try (InputStream copy = s3.open(new Path("/raw/orders.csv"))) {
                assertThat(copy).hasContent("id,amount\n1,20\n");
            }
            JsonNode count = site.bobbin.run(Map.of(
                    "type",
                    "wordcount",
                    "requestId",
                    "count",
                    "inputFrom",
                    "pull",
                    "outputPath",
                    bucket + "/counted",
                    "tokenizer",
                    "whitespace"));
            assertThat(count.path("totalWords").asInt()).as("%s", count).isEqualTo(2);
            JsonNode jar = site.bobbin.run(Jars.request(
                            site.write(Elsewhere.APPS + "/app.jar", Jars.probe()),
                            "job",
                            bucket + "/raw/orders.csv",
                            "count")
                    .put("requestId", "jar"));
            assertThat(jar.at("/counters/Probe.LINES").asInt()).as("%s", jar).isEqualTo(2);
        }
    }

    static List<String> releases() {
        return List.of(System.getProperty("hadoop.releases", "3.0.0,3.4.2").split(",", -1));
    }

    /** A user's jar gets no keys from Bobbin. */
    private void useS3WithAKeyStore(Elsewhere site) throws IOException {
        String path = "jceks://hdfs@" + site.cluster.fileSystem().getUri().getAuthority() + "/keys/s3.jceks";
        Configuration conf = site.cluster.conf();
        conf.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, path);
        CredentialProvider store = CredentialProviderFactory.getProviders(conf).get(0);
        for (Map.Entry<String, String> setting : S3Server.shared().properties().entrySet()) {
            if (setting.getKey().endsWith(".key")) {
                store.createCredentialEntry(setting.getKey(), setting.getValue().toCharArray());
            } else {
                site.bobbin.setInHadoop(setting.getKey(), setting.getValue());
            }
        }
        store.flush();
        site.bobbin
                .setInHadoop("fs.s3a.security.credential.provider.path", path)
                .set("bobbin.paths.also-allowed", bucket);
    }
}
