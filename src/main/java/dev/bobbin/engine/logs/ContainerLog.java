package dev.bobbin.engine.logs;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.yarn.YarnWeb;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.logaggregation.ContainerLogsRequest;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileControllerFactory;

/**
 * One log file of a container of the current user's. It comes from the container's NodeManager, which keeps it for three
 * hours by default, or from the aggregated logs on a cluster that has them.
 */
public final class ContainerLog implements LogSource {
    /** Enough for a reader that keeps up, which then needs one call. */
    private static final int USUAL_LAG = 16 << 10;
    /** The file can grow between two calls. */
    private static final int ROOM_TO_GROW = 4 << 20;

    private final Cluster cluster;
    private final YarnWeb.Container container;
    private final String file;

    /** The container must be one that YARN itself has named, since its node gets the service's credentials. */
    public ContainerLog(Cluster cluster, YarnWeb.Container container, String file) {
        this.cluster = cluster;
        this.container = container;
        this.file = file;
    }

    /** A file, such as {@code stdout}, of an application's latest master. It has not begun until that has a container. */
    public static LogSource ofMaster(Cluster cluster, String applicationId, String file) {
        return (offset, maxBytes) -> {
            Optional<YarnWeb.Container> master = cluster.yarn().web().masterOf(applicationId);
            return master.isEmpty()
                    ? Optional.empty()
                    : new ContainerLog(cluster, master.get(), file).read(offset, maxBytes);
        };
    }

    @Override
    public Optional<Slice> read(long offset, int maxBytes) throws IOException {
        Optional<Slice> recent = fetch(USUAL_LAG, offset, maxBytes);
        return recent.isEmpty() || recent.get().start() <= offset
                ? recent
                : fetch(recent.get().length() - offset + ROOM_TO_GROW, offset, maxBytes);
    }

    private Optional<Slice> fetch(long lastBytes, long offset, int maxBytes) throws IOException {
        boolean aggregates = cluster.conf().getBoolean(YarnConfiguration.LOG_AGGREGATION_ENABLED, false);
        try {
            Optional<Slice> onNode = fromNode(new LogFrame(lastBytes, offset, maxBytes));
            return onNode.isEmpty() && aggregates ? aggregated(new LogFrame(lastBytes, offset, maxBytes)) : onNode;
        } catch (IOException e) {
            return Optional.of(
                    (aggregates ? aggregated(new LogFrame(lastBytes, offset, maxBytes)) : Optional.<Slice>empty())
                            .orElseThrow(() -> e));
        }
    }

    private Optional<Slice> fromNode(LogFrame frame) throws IOException {
        String path = "/ws/v1/node/containers/" + container.id() + "/logs/" + file + "?size=" + frame.size();
        try (InputStream in = cluster.yarn().web().open(container.node(), path)) {
            byte[] buffer = new byte[64 << 10];
            for (int count = in.read(buffer); count >= 0; count = frame.isComplete() ? -1 : in.read(buffer)) {
                frame.write(buffer, 0, count);
            }
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
        return frame.slice();
    }

    private Optional<Slice> aggregated(LogFrame frame) throws IOException {
        ApplicationId application =
                ContainerId.fromString(container.id()).getApplicationAttemptId().getApplicationId();
        String owner = UserGroupInformation.getCurrentUser().getShortUserName();
        ContainerLogsRequest request = new ContainerLogsRequest();
        request.setAppId(application);
        request.setAppOwner(owner);
        request.setContainerId(container.id());
        request.setLogTypes(Set.of(file));
        request.setBytes(frame.size());
        try {
            new LogAggregationFileControllerFactory(cluster.conf())
                    .getFileControllerForRead(application, owner)
                    .readAggregatedLogs(request, frame);
        } catch (IOException notAggregated) {
            // Hadoop has no exception of its own for that.
            return Optional.empty();
        }
        return frame.slice();
    }
}
