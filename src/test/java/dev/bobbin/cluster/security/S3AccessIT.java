package dev.bobbin.cluster.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.security.PrivilegedExceptionAction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads S3 as a task would: with nothing but the job's configuration and credentials. */
class S3AccessIT {
    private final Location bucket = Location.parse(S3Server.shared().newBucket());
    private final Map<String, String> properties =
            new HashMap<>(S3Server.shared().properties());

    @BeforeEach
    void removeKeys() {
        properties.keySet().removeAll(Set.of("fs.s3a.access.key", "fs.s3a.secret.key"));
    }

    @Test
    void passesOnTheKeysOfOnlyTheBucketsInUse() throws Exception {
        properties.put("fs.s3a.bucket." + bucket.authority() + ".access.key", S3Server.ACCESS_KEY);
        properties.put("fs.s3a.bucket." + bucket.authority() + ".secret.key", S3Server.SECRET_KEY);
        properties.put("fs.s3a.bucket.other.secret.key", "marker-other");

        assertTasksReachTheBucket(Map.of());
    }

    @Test
    void passesOnKeysFromAStoreThatOnlyTheServiceHas(@TempDir java.nio.file.Path folder) throws Exception {
        properties.put(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, "localjceks://file" + folder + "/s3.jceks");
        CredentialProvider store = CredentialProviderFactory.getProviders(
                        TestHadoop.with(properties).conf())
                .get(0);
        store.createCredentialEntry("fs.s3a.access.key", S3Server.ACCESS_KEY.toCharArray());
        store.createCredentialEntry("fs.s3a.secret.key", S3Server.SECRET_KEY.toCharArray());
        store.flush();

        Job job = granted(Map.of());
        Files.delete(folder.resolve("s3.jceks"));

        assertTasksReachTheBucket(job);
    }

    @Test
    void passesOnKeysFromTheEnvironment() throws Exception {
        properties.put("fs.s3a.aws.credentials.provider", "com.amazonaws.auth.EnvironmentVariableCredentialsProvider");

        assertTasksReachTheBucket(
                Map.of("AWS_ACCESS_KEY_ID", S3Server.ACCESS_KEY, "AWS_SECRET_ACCESS_KEY", S3Server.SECRET_KEY));
    }

    @Test
    void keysInFilesAreReadAnewByTheServiceAndForEachJob(@TempDir java.nio.file.Path folder) throws Exception {
        java.nio.file.Path secret = Files.writeString(folder.resolve("secret"), "marker-revoked\n");
        properties.put("fs.s3a.secret.key.file", secret.toString());
        assertThat(S3Credentials.problems(TestHadoop.with(properties).conf()))
                .containsExactly("Set fs.s3a.access.key.file, which fs.s3a.secret.key.file needs.");
        properties.put(
                "fs.s3a.access.key.file",
                Files.writeString(folder.resolve("access"), S3Server.ACCESS_KEY + "\r\n")
                        .toString());
        FileSystem service =
                bucket.toPath().getFileSystem(TestHadoop.with(properties).conf());
        assertThatThrownBy(() -> service.listStatus(bucket.toPath())).isInstanceOf(AccessDeniedException.class);

        Files.writeString(secret, S3Server.SECRET_KEY + "\n");

        assertThat(service.listStatus(bucket.toPath())).isEmpty();
        Job job = granted(Map.of());
        Files.delete(secret);
        assertTasksReachTheBucket(job);
    }

    @Test
    void aBucketsOwnKeysComeBeforeTheFilesForAllBuckets() throws Exception {
        properties.put("fs.s3a.access.key.file", "/nowhere");
        properties.put("fs.s3a.secret.key.file", "/nowhere");

        passesOnTheKeysOfOnlyTheBucketsInUse();
        assertThat(bucket.toPath()
                        .getFileSystem(TestHadoop.with(properties).conf())
                        .listStatus(bucket.toPath()))
                .hasSize(1);
    }

    private Job granted(Map<String, String> environment) throws IOException {
        Hadoop hadoop = TestHadoop.with(properties);
        Job job = Job.getInstance(hadoop.confForCluster());
        assertThat(S3Access.grant(job, hadoop.conf(), List.of(bucket), environment))
                .containsExactly(TaskLibrary.S3);
        return job;
    }

    private void assertTasksReachTheBucket(Map<String, String> environment) throws Exception {
        assertTasksReachTheBucket(granted(environment));
    }

    private void assertTasksReachTheBucket(Job job) throws Exception {
        assertThat(job.getConfiguration()).noneMatch(entry -> entry.getValue().contains("marker-"));
        assertThat(job.getCredentials().numberOfSecretKeys()).isEqualTo(2);
        UserGroupInformation task = UserGroupInformation.createRemoteUser("task");
        task.addCredentials(job.getCredentials());
        PrivilegedExceptionAction<FileStatus[]> listing = () -> {
            try (FileSystem fs = FileSystem.newInstance(bucket.toPath().toUri(), job.getConfiguration())) {
                fs.create(bucket.child("a").toPath()).close();
                return fs.listStatus(bucket.toPath());
            }
        };

        assertThat(task.doAs(listing)).hasSize(1);
    }
}
