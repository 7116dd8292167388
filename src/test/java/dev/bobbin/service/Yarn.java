package dev.bobbin.service;

import static org.awaitility.Awaitility.await;

import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** The test's own view of YARN. */
public final class Yarn implements AutoCloseable {
    private static Yarn shared;

    private final YarnClient client = YarnClient.createYarnClient();

    public Yarn(Configuration cluster) {
        Configuration conf = new YarnConfiguration(cluster);
        conf.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 1_000);
        conf.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 100);
        conf.setInt("ipc.client.connect.max.retries", 0);
        client.init(conf);
        client.start();
    }

    public static synchronized Yarn shared() {
        if (shared == null) {
            shared = new Yarn(HadoopCluster.shared().conf());
        }
        return shared;
    }

    public YarnClient client() {
        return client;
    }

    public List<ApplicationReport> applicationsOf(Installation bobbin) throws IOException, YarnException {
        return client.getApplications(null, EnumSet.allOf(YarnApplicationState.class), Set.of("bobbin-" + bobbin.id()));
    }

    List<ApplicationReport> applicationsOf(String jobId) throws IOException, YarnException {
        return client.getApplications().stream()
                .filter(application -> application.getName().endsWith(" " + jobId))
                .toList();
    }

    /** Waits until YARN has accepted the job's application of that number, from 1. */
    ApplicationReport awaitApplication(String jobId, int number) {
        return await()
                .atMost(Replica.PATIENCE)
                .until(
                        () -> applicationsOf(jobId),
                        found -> found.size() >= number && found.stream().allMatch(Yarn::isAccepted))
                .stream()
                .max(Comparator.comparing(ApplicationReport::getApplicationId))
                .orElseThrow();
    }

    /** Starts another user's application with the same tags. Closing the result kills it. */
    public AutoCloseable imitate(ApplicationReport application) throws IOException, InterruptedException {
        PrivilegedExceptionAction<ApplicationId> submission = () -> {
            try (Yarn strangers = new Yarn(client.getConfig())) {
                return FullQueue.submitSleeper(strangers.client, "default", 1024, application.getApplicationTags());
            }
        };
        ApplicationId imitation =
                UserGroupInformation.createRemoteUser("stranger").doAs(submission);
        return () -> client.killApplication(imitation);
    }

    private static boolean isAccepted(ApplicationReport application) {
        return application.getYarnApplicationState().compareTo(YarnApplicationState.ACCEPTED) >= 0;
    }

    @Override
    public void close() {
        client.stop();
    }
}
