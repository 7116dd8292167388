package dev.bobbin.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.jobtype.jar.Follower;
import dev.bobbin.jobtype.jar.Jars;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.crypto.key.KeyProviderFactory;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A cluster that checks virtual memory, isolates jobs' classes, makes each user's queue on first use, keeps homes in an
 * encryption zone, aggregates logs, and runs its history server as another user.
 */
@Tag("compatibility")
class StrictClusterIT {
    private static final String QUEUES = "yarn.scheduler.capacity.";
    private static final String USER = Hadoop.serviceUser();

    private static Elsewhere site;
    private static Replica replica;

    @BeforeAll
    static void start() throws Exception {
        String keys = "jceks://file" + ServerFiles.newFolder("keys").resolve("keys.jceks");
        KeyProvider provider = KeyProviderFactory.get(URI.create(keys), new Configuration());
        provider.createKey("homes", KeyProvider.options(new Configuration()));
        provider.flush();
        site = Elsewhere.with(Map.ofEntries(
                Map.entry("yarn.nodemanager.vmem-check-enabled", "true"),
                Map.entry("yarn.nodemanager.resource.memory.enforced", "false"),
                Map.entry("yarn.nodemanager.container-monitor.enabled", "true"),
                Map.entry("yarn.nodemanager.container-monitor.interval-ms", "500"),
                Map.entry("yarn.log-aggregation-enable", "true"),
                Map.entry("mapreduce.job.classloader", "true"),
                Map.entry(QUEUES + "root.queues", "default,small,users"),
                Map.entry(QUEUES + "root.default.capacity", "5"),
                Map.entry(QUEUES + "root.small.capacity", "5"),
                Map.entry(QUEUES + "root.users.capacity", "90"),
                Map.entry(QUEUES + "root.users.auto-create-child-queue.enabled", "true"),
                Map.entry(QUEUES + "root.users.leaf-queue-template.capacity", "100"),
                Map.entry(QUEUES + "root.users.leaf-queue-template.maximum-am-resource-percent", "0.6"),
                Map.entry(QUEUES + "queue-mappings", "u:%user:users.mine"),
                Map.entry("hadoop.security.key.provider.path", keys),
                Map.entry("hadoop.user.group.static.mapping.overrides", "mapred=hadoop"),
                Map.entry("mapreduce.jobhistory.done-dir", "/history/done"),
                Map.entry("mapreduce.jobhistory.intermediate-done-dir", "/history/inbox")));
        DistributedFileSystem fs = (DistributedFileSystem) site.cluster.fileSystem();
        fs.mkdirs(fs.getHomeDirectory());
        fs.createEncryptionZone(fs.getHomeDirectory(), "homes");
        fs.mkdirs(new Path("/history"), FsPermission.getDirDefault());
        fs.setOwner(new Path("/history"), "mapred", "hadoop");
        site.cluster.startHistoryServer("mapred");

        assertThat(site.doctor("users", 1)).contains("'users' is a parent queue");
        assertThat(site.doctor("mine", 0)).containsPattern("WARN .*'mine' does not exist yet");
        replica = site.bobbin.start();
    }

    @AfterAll
    static void stop() throws IOException {
        site.close();
    }

    @Test
    void everyTypeOfJobRuns() throws IOException {
        site.threeJobs.runAndCheck();
    }

    @Test
    void theHistoryServerShowsAJobThatHasEnded() throws Exception {
        JsonNode result = replica.run(new Jobs(site.cluster.fileSystem(), new Path("/shown")).onYarn("shown"));
        String id = result.at("/applicationIds/0").asText().replace("application", "job");
        URI page = URI.create("http://" + site.cluster.conf().get("mapreduce.jobhistory.webapp.address")
                + "/ws/v1/history/mapreduce/jobs/" + id);

        await().atMost(Replica.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(IOUtils.toString(page, UTF_8))
                        .contains("bobbin wordcount shown", "SUCCEEDED", USER));
    }

    @Test
    void aDriversWholeOutputIsReadFromTheAggregatedLogs() throws Exception {
        JsonNode result = replica.run(
                Jars.request(site.write(Elsewhere.APPS + "/chatter.jar", Jars.probe()), "chatter", "/", "60000"));
        java.nio.file.Path onNode = site.cluster
                .confDir()
                .resolveSibling("logs/containers-1")
                .resolve(result.at("/applicationIds/0").asText());
        await().atMost(Replica.PATIENCE).until(() -> Files.notExists(onNode));

        assertThat(new Follower(replica, result.get("jobId").asText()).toTheEnd())
                .isEqualTo(Follower.chatter(60_000));
    }

    @Test
    void aDriverGetsItsOwnGuavaOnlyIfItAsks() throws Exception {
        URI newer = ImmutableList.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI();
        ObjectNode request = Jars.request(
                        site.write(Elsewhere.APPS + "/app.jar", Jars.probe()), "origin", ImmutableList.class.getName())
                .put(
                        "libJars",
                        site.write(Elsewhere.APPS + "/newer.jar", Files.readAllBytes(java.nio.file.Path.of(newer))));

        assertThat(Jars.logs(replica, replica.run(request))).containsPattern("from .*/guava-27");
        assertThat(Jars.logs(replica, replica.run(request.put("preferOwnClasses", true))))
                .containsPattern("from .*/newer.jar");
    }
}
