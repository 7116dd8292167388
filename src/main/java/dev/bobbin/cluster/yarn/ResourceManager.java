package dev.bobbin.cluster.yarn;

import dev.bobbin.cluster.Hadoop;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.Master;
import org.apache.hadoop.mapred.ResourceMgrDelegate;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.QueueConfigurations;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.ConverterUtils;

/** One connection to YARN for each user. Calls fail within seconds in an outage, where Hadoop would wait 15 minutes. */
@Singleton
public final class ResourceManager {
    private static final Map<String, String> CLIENT_SETTINGS = Map.of(
            YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, "500",
            YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, "250",
            // These pauses multiply YARN's retries, and all callers of the connection sit through each other's.
            CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_RETRY_INTERVAL_KEY, "50",
            YarnConfiguration.CLIENT_FAILOVER_MAX_ATTEMPTS, "5",
            YarnConfiguration.YARN_CLIENT_APPLICATION_CLIENT_PROTOCOL_POLL_INTERVAL_MS, "20",
            YarnConfiguration.YARN_CLIENT_APPLICATION_CLIENT_PROTOCOL_POLL_TIMEOUT_MS, "20000",
            // With these on, the client would answer for a forgotten application from a history service.
            YarnConfiguration.TIMELINE_SERVICE_ENABLED, "false",
            YarnConfiguration.APPLICATION_HISTORY_ENABLED, "false");

    /** A call that YARN may refuse. */
    public interface Call<T> {
        T on(YarnClient client) throws IOException, YarnException;
    }

    private final Hadoop hadoop;
    private final YarnSettings settings;
    private final YarnWeb web;
    private final Map<UserGroupInformation, ResourceMgrDelegate> clients = new HashMap<>();

    public ResourceManager(Hadoop hadoop, YarnSettings settings) {
        this.hadoop = hadoop;
        this.settings = settings;
        this.web = new YarnWeb(hadoop.conf());
    }

    public YarnWeb web() {
        return web;
    }

    public String defaultQueue() {
        return settings.queue().orElseGet(this::clustersQueue);
    }

    public String launcherQueue(String unlessSet) {
        return settings.launcherQueue().orElse(unlessSet);
    }

    private String clustersQueue() {
        return hadoop.conf().get(MRJobConfig.QUEUE_NAME, YarnConfiguration.DEFAULT_QUEUE_NAME);
    }

    /** A refusal comes back as an {@link IOException} caused by a {@link YarnException}. */
    public <T> T call(Call<T> call) throws IOException {
        try {
            return call.on(client());
        } catch (YarnException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    public Optional<ApplicationReport> find(ApplicationId id) throws IOException {
        return call(yarn -> {
            try {
                return Optional.of(yarn.getApplicationReport(id));
            } catch (ApplicationNotFoundException e) {
                return Optional.empty();
            }
        });
    }

    /** The host and port of a NodeManager's web service. Empty unless it is one of the cluster's. */
    public Optional<String> webAddressOf(String nodeId) throws IOException {
        return call(yarn -> yarn.getNodeReports()).stream()
                .filter(node -> node.getNodeId().toString().equals(nodeId))
                .map(NodeReport::getHttpAddress)
                .findFirst();
    }

    public ApplicationId reserveId() throws IOException {
        return call(yarn -> yarn.createApplication().getNewApplicationResponse().getApplicationId());
    }

    /**
     * The most cores that a container of this queue is sure to get in the end. YARN refuses more than its largest node
     * has, whatever the cluster's files say, and never starts a container that is too large for its queue. Only the
     * capacity scheduler tells a queue's size, so under any other the answer is one.
     */
    public int mostCoresInAContainer(String queue) throws IOException {
        int ofQueue = limitsOf(queue)
                .map(QueueConfigurations::getEffectiveMaxCapacity)
                .map(Resource::getVirtualCores)
                .orElse(0);
        int ofNode = largestContainer().getVirtualCores();
        // One is left for the job's master.
        return Math.max(1, Math.min(ofNode, ofQueue - 1));
    }

    public Resource largestContainer() throws IOException {
        return call(yarn -> yarn.createApplication().getNewApplicationResponse().getMaximumResourceCapability());
    }

    /** Empty unless the queue exists, and belongs to the capacity scheduler. */
    public Optional<QueueConfigurations> limitsOf(String queue) throws IOException {
        return call(yarn -> Optional.ofNullable(yarn.getQueueInfo(queue)))
                .map(QueueInfo::getQueueConfigurations)
                .map(byPartition -> byPartition.get(""));
    }

    public void kill(ApplicationId id, String reason) throws IOException {
        call(yarn -> {
            try {
                yarn.killApplication(id, reason);
            } catch (ApplicationNotFoundException e) {
                // As good as killed.
            }
            return id;
        });
    }

    /** Lets a job on a secure cluster submit others. YARN renews it, and cancels it when the last of them has ended. */
    public void addTokenTo(Job job) throws IOException {
        if (UserGroupInformation.isSecurityEnabled()) {
            Text service = ClientRMProxy.getRMDelegationTokenService(hadoop.conf());
            Text renewer = new Text(Master.getMasterPrincipal(hadoop.conf()));
            job.getCredentials()
                    .addToken(
                            service,
                            ConverterUtils.convertFromYarn(call(yarn -> yarn.getRMDelegationToken(renewer)), service));
        }
    }

    /** The current user's. */
    public synchronized ResourceMgrDelegate client() throws IOException {
        return clients.computeIfAbsent(UserGroupInformation.getCurrentUser(), unused -> {
            YarnConfiguration conf = new YarnConfiguration(hadoop.conf());
            CLIENT_SETTINGS.forEach(conf::set);
            return new ResourceMgrDelegate(conf);
        });
    }
}
