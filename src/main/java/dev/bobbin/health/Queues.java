package dev.bobbin.health;

import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.model.Texts;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.QueueState;
import org.apache.hadoop.yarn.client.api.YarnClient;

/** Judges whether jobs can be sent to a queue. YARN does not say whether it would make one that it lacks. */
final class Queues {
    private static final String CAPACITY = "yarn.scheduler.capacity.";
    private static final String MAKES_CHILDREN = ".auto-create-child-queue.enabled";

    private final ResourceManager yarn;
    /** This machine's copy of the capacity scheduler's file, or nothing. */
    private final Configuration schedulerFile = new Configuration(false);

    Queues(ResourceManager yarn, Optional<File> capacityScheduler) {
        this.yarn = yarn;
        capacityScheduler.ifPresent(file -> schedulerFile.addResource(new Path(file.toURI())));
    }

    Optional<Finding> objectionTo(String name, String setting) throws IOException {
        Optional<QueueInfo> queue = yarn.call(client -> Optional.ofNullable(client.getQueueInfo(name)));
        // Only this call fills in the children.
        boolean isParent = queue.isPresent()
                && (!yarn.call(client -> client.getChildQueueInfos(name)).isEmpty() || isToGetChildren(name));
        if (queue.isPresent() && !isParent && isRunning(queue.get())) {
            return Optional.empty();
        }
        List<String> leaves = yarn.call(YarnClient::getAllQueues).stream()
                .filter(other ->
                        other.getChildQueues().isEmpty() && isRunning(other) && !isToGetChildren(other.getQueueName()))
                .map(QueueInfo::getQueueName)
                .toList();
        String subject = "The queue " + Texts.quote(name);
        String remedy = " " + setting + " to one of: " + Texts.cap(String.join(", ", leaves), 500) + ".";
        if (queue.isEmpty() && !isKnownToMakeNone()) {
            return Optional.of(Finding.warning(
                    HadoopChecks.YARN,
                    subject
                            + " does not exist yet. That is fine if the scheduler makes it on first use. If jobs are refused, set"
                            + remedy));
        }
        String fault = isParent
                ? " is a parent queue, which takes no jobs."
                : queue.isPresent() ? " is stopped." : " does not exist.";
        return Optional.of(Finding.problem(HadoopChecks.YARN, subject + fault + " Set" + remedy));
    }

    /** Until its first child is made, such a parent looks like a leaf. */
    private boolean isToGetChildren(String name) {
        return switchedOn().anyMatch(key -> key.endsWith("." + name + MAKES_CHILDREN));
    }

    /** A client's copy of the file is often Hadoop's sample, so it counts only if it has the queues that YARN has. */
    private boolean isKnownToMakeNone() throws IOException {
        Set<String> inYarn = yarn.call(YarnClient::getRootQueueInfos).stream()
                .map(QueueInfo::getQueueName)
                .collect(Collectors.toSet());
        return inYarn.equals(Set.copyOf(schedulerFile.getTrimmedStringCollection(CAPACITY + "root.queues")))
                && switchedOn().noneMatch(key -> key.contains(".auto-"))
                && schedulerFile.getValByRegex("queue-mappings$|mapping-rule").values().stream()
                        .allMatch(String::isBlank);
    }

    private Stream<String> switchedOn() {
        return schedulerFile.getValByRegex("\\.enabled$").keySet().stream()
                .filter(key -> schedulerFile.getBoolean(key, false));
    }

    private static boolean isRunning(QueueInfo queue) {
        return queue.getQueueState() == QueueState.RUNNING;
    }
}
