package dev.bobbin.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.bobbin.model.JobId;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jboss.logging.Logger;

/** Creates the topics that are missing, and checks that those present cannot lose or block a record. */
@Singleton
public final class TopicSetup {
    private static final Logger LOG = Logger.getLogger(TopicSetup.class);
    private static final int PUBLIC_PARTITIONS = 3;
    private static final String RESULT_BYTES = "1000000";
    private static final String RECORD_BYTES = String.valueOf(Topics.MAX_RECORD_BYTES);
    private static final String MAX_BYTES = TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
    private static final String CLEANUP = TopicConfig.CLEANUP_POLICY_CONFIG;

    /** What a topic is for, which decides how a fault in it is treated. */
    private enum Use {
        /** Perhaps a team's own, with settings that it chose. */
        REQUESTS,
        /** The default tenant's results, events or dead letters. */
        LETTERS,
        /** A named tenant's. They can wait in the ledger, so a fault need not keep the service from starting. */
        TEAM_LETTERS,
        COMMANDS,
        LEDGER;

        boolean isOrdered() {
            return this == COMMANDS || this == LEDGER;
        }

        boolean isRestored() {
            return this != REQUESTS && this != LEDGER;
        }
    }

    /** {@code required} is set on creation and checked; {@code preferred} is set as far as the brokers allow. */
    private record Shape(String name, Use use, Map<String, String> required, Map<String, List<String>> preferred) {}

    private final KafkaClients kafka;
    private final TopicSettings settings;
    private final List<Shape> shapes = new ArrayList<>();

    public TopicSetup(KafkaClients kafka, Topics topics, TopicSettings settings) {
        this.kafka = kafka;
        this.settings = settings;
        topics.byTenant().forEach((tenant, own) -> {
            Map<String, List<String>> retention = Maps.transformValues(RequestRetention.SETTINGS, List::of);
            own.requests().forEach(name -> shapes.add(new Shape(name, Use.REQUESTS, Map.of(), retention)));
            Use letters = tenant.equals(JobId.DEFAULT_TENANT) ? Use.LETTERS : Use.TEAM_LETTERS;
            shapes.add(new Shape(own.results(), letters, Map.of(MAX_BYTES, RESULT_BYTES), Map.of()));
            shapes.add(new Shape(own.events(), letters, Map.of(MAX_BYTES, RESULT_BYTES), Map.of()));
            // Compaction would refuse a dead letter that has no key.
            shapes.add(
                    new Shape(own.deadLetter(), letters, Map.of(MAX_BYTES, RECORD_BYTES, CLEANUP, "delete"), Map.of()));
        });
        shapes.add(new Shape(
                topics.commands().topic(),
                Use.COMMANDS,
                Map.of(
                        MAX_BYTES,
                        RECORD_BYTES,
                        CLEANUP,
                        "delete",
                        TopicConfig.RETENTION_MS_CONFIG,
                        "-1",
                        TopicConfig.RETENTION_BYTES_CONFIG,
                        "-1"),
                Map.of(TopicConfig.SEGMENT_BYTES_CONFIG, List.of(String.valueOf(64 << 20)))));
        shapes.add(new Shape(
                topics.ledger().topic(),
                Use.LEDGER,
                Map.of(MAX_BYTES, RECORD_BYTES, CLEANUP, "compact"),
                // Small segments keep a restart short. The lag lets every replica see each verdict.
                Map.of(
                        TopicConfig.SEGMENT_BYTES_CONFIG,
                        List.of(String.valueOf(32 << 20), String.valueOf(64 << 20)),
                        TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG,
                        List.of("300000"))));
    }

    /**
     * Returns what is wrong, each with its remedy.
     *
     * @param create false to only ask the broker whether it would create the missing topics
     */
    public List<String> ensure(boolean create) {
        List<String> problems = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Shape shape : shapes) {
            if (!names.add(shape.name())) {
                return List.of("The topic " + shape.name()
                        + " is named twice in bobbin.topics and bobbin.tenants. Give each use a topic of its own.");
            }
        }
        List<Shape> missing = new ArrayList<>();
        Map<String, KafkaFuture<TopicDescription>> described = kafka.admin()
                .describeTopics(shapes.stream().map(Shape::name).toList())
                .topicNameValues();
        for (Shape shape : shapes) {
            try {
                problems.addAll(check(shape, KafkaClients.get(requireNonNull(described.get(shape.name())))));
            } catch (UnknownTopicOrPartitionException e) {
                missing.add(shape);
            } catch (TopicAuthorizationException e) {
                if (shape.use() != Use.TEAM_LETTERS) {
                    throw e;
                }
                LOG.warnf("The topic %s cannot be checked. Give the service its rights on it.", shape.name());
            }
        }
        if (!missing.isEmpty()) {
            problems.addAll(create(missing, create));
        }
        return problems;
    }

    /** Creates again the commands topic and those that users read, if one was deleted. */
    public List<String> restore() {
        Set<String> present = KafkaClients.get(kafka.admin().listTopics().names());
        List<Shape> missing = shapes.stream()
                .filter(shape -> shape.use().isRestored() && !present.contains(shape.name()))
                .toList();
        return missing.isEmpty() ? List.of() : create(missing, true);
    }

    private List<String> check(Shape shape, TopicDescription topic) {
        List<String> problems = new ArrayList<>();
        if (shape.use().isOrdered() && topic.partitions().size() != 1) {
            problems.add(
                    "The topic " + shape.name() + " has " + topic.partitions().size()
                            + " partitions and must have 1. Delete it if it is unused, or choose another bobbin.topics.prefix.");
        }
        if (shape.use() == Use.REQUESTS) {
            warnIfRequestsCanBeLost(shape.name());
            return problems;
        }
        if (shape.use() == Use.TEAM_LETTERS) {
            wrongSettings(shape).forEach(LOG::warn);
        } else {
            problems.addAll(wrongSettings(shape));
        }
        return problems;
    }

    /** Each with its remedy. */
    public List<String> wrongSettingsOf(String topic) {
        return shapes.stream()
                .filter(shape -> shape.name().equals(topic))
                .flatMap(shape -> wrongSettings(shape).stream())
                .toList();
    }

    private List<String> wrongSettings(Shape shape) {
        List<String> problems = new ArrayList<>();
        Config config = configOf(shape.name());
        new TreeMap<>(shape.required()).forEach((key, wanted) -> {
            String actual = config.get(key).value();
            if (key.equals(MAX_BYTES) ? Long.parseLong(actual) < Long.parseLong(wanted) : !actual.equals(wanted)) {
                problems.add("The topic " + shape.name() + " has " + key + "=" + actual + ". Set " + key + "=" + wanted
                        + " on it, or choose another bobbin.topics.prefix.");
            }
        });
        return problems;
    }

    /** Only a warning: the topic may be a team's own, with a retention that it chose. */
    private void warnIfRequestsCanBeLost(String topic) {
        try {
            RequestRetention.risk(topic, configOf(topic)).ifPresent(LOG::warn);
        } catch (TopicAuthorizationException e) {
            LOG.warnf("The retention of %s cannot be checked. Give the service DescribeConfigs on it.", topic);
        }
    }

    private Config configOf(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return requireNonNull(KafkaClients.get(
                        kafka.admin().describeConfigs(List.of(resource)).all())
                .get(resource));
    }

    private List<String> create(List<Shape> missing, boolean forReal) {
        int replicas = settings.replicationFactor()
                .orElseGet(() -> Math.min(
                        3,
                        KafkaClients.get(kafka.admin().describeCluster().nodes())
                                .size()));
        return TopicCreation.create(
                kafka.admin(),
                missing.stream().map(shape -> wish(shape, replicas)).toList(),
                forReal);
    }

    private static TopicCreation.Wish wish(Shape shape, int replicas) {
        Map<String, List<String>> preferred = new TreeMap<>(shape.preferred());
        preferred.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, List.of(replicas >= 3 ? "2" : "1"));
        preferred.put(TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, List.of("false"));
        return new TopicCreation.Wish(
                shape.name(), shape.use().isOrdered() ? 1 : PUBLIC_PARTITIONS, replicas, shape.required(), preferred);
    }
}
