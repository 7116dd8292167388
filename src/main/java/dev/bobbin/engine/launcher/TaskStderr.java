package dev.bobbin.engine.launcher;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.yarn.YarnWeb;
import dev.bobbin.engine.logs.ContainerLog;
import dev.bobbin.engine.yarn.ApplicationFiles;
import dev.bobbin.engine.yarn.History;
import dev.bobbin.model.JobError;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Failure;
import java.io.IOException;
import org.apache.hadoop.yarn.api.records.ContainerId;

/** Adds a failed task's standard error to its job's failure. Of a Streaming program, Hadoop itself keeps only the exit code. */
record TaskStderr(Cluster cluster, ApplicationFiles files) {
    private static final int KEPT_BYTES = 8_000;

    /** The application must be one that YARN has shown to be the current user's. */
    Failure addTo(Failure failure, String applicationId) throws IOException {
        History.Place task = files.history(applicationId).map(History::failedIn).orElse(null);
        // A driver can replace its jobs' histories, and so name any container on any host.
        if (task == null || !isOf(applicationId, task.containerId())) {
            return failure;
        }
        String where = "The failed task ran in " + task.containerId();
        try {
            String node = cluster.yarn()
                    .webAddressOf(task.nodeId())
                    .orElseThrow(() -> new IOException("YARN no longer knows its node"));
            YarnWeb.Container container = new YarnWeb.Container(task.containerId(), node);
            where += ", whose logs are at " + cluster.yarn().web().pageOf(container);
            String stderr = new ContainerLog(cluster, container, "stderr")
                    .tail(KEPT_BYTES)
                    .strip();
            return stderr.isEmpty() ? with(failure, "", where + "\n") : withStderr(failure, where, stderr);
        } catch (IOException e) {
            // The job has failed either way, and its result must not wait for one node.
            return with(failure, "", where + "\nIts standard error could not be read: " + e + "\n");
        }
    }

    private static Failure withStderr(Failure failure, String where, String stderr) {
        String reason =
                LastWords.of(stderr, failure.log()).map(words -> " " + words).orElse("");
        return with(failure, reason, where + "\nThe end of its standard error:\n" + stderr + "\n");
    }

    private static Failure with(Failure failure, String reason, String log) {
        String message = failure.error().message();
        String first = Texts.firstLine(message);
        String joint = reason.isEmpty() || first.endsWith(".") ? "" : ".";
        return new Failure(
                new JobError(failure.error().code(), first + joint + reason + message.substring(first.length())),
                failure.kind(),
                log + failure.log());
    }

    private static boolean isOf(String applicationId, String containerId) {
        return ContainerId.fromString(containerId)
                .getApplicationAttemptId()
                .getApplicationId()
                .toString()
                .equals(applicationId);
    }
}
