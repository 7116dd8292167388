package dev.bobbin.kafka;

import static java.util.Objects.requireNonNull;

import dev.bobbin.model.JobId;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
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

    /** {@code required} is set on creation and checked; {@code preferred} is only set. */
    private record Shape(String name, boolean ordered, Map<String, String> required, Map<String, String> preferred) {}

    private final KafkaClients kafka;
    private final TopicSettings settings;
    private final List<Shape> shapes = new ArrayList<>();
    private final Set<String> requests = new HashSet<>();
    /** Their records can wait in the ledger, so a fault in one need not keep the service from starting. */
    private final Set<String> ofTeams = new HashSet<>();

    private final Set<String> restorable = new HashSet<>();

    public TopicSetup(KafkaClients kafka, Topics topics, TopicSettings settings) {
        this.kafka = kafka;
        this.settings = settings;
        for (Topics.OfTenant own : topics.byTenant().values()) {
            restorable.addAll(List.of(own.results(), own.events(), own.deadLetter()));
            own.requests().forEach(name -> shapes.add(new Shape(name, false, Map.of(), RequestRetention.SETTINGS)));
            requests.addAll(own.requests());
            shapes.add(new Shape(own.results(), false, Map.of(MAX_BYTES, RESULT_BYTES), Map.of()));
            shapes.add(new Shape(own.events(), false, Map.of(MAX_BYTES, RESULT_BYTES), Map.of()));
            // Compaction would refuse a dead letter that has no key.
            shapes.add(
                    new Shape(own.deadLetter(), false, Map.of(MAX_BYTES, RECORD_BYTES, CLEANUP, "delete"), Map.of()));
        }
        topics.byTenant().forEach((tenant, own) -> {
            if (!tenant.equals(JobId.DEFAULT_TENANT)) {
                ofTeams.addAll(List.of(own.results(), own.events(), own.deadLetter()));
            }
        });
        restorable.add(topics.commands().topic());
        shapes.add(new Shape(
                topics.commands().topic(),
                true,
                Map.of(
                        MAX_BYTES,
                        RECORD_BYTES,
                        CLEANUP,
                        "delete",
                        TopicConfig.RETENTION_MS_CONFIG,
                        "-1",
                        TopicConfig.RETENTION_BYTES_CONFIG,
                        "-1"),
                Map.of(TopicConfig.SEGMENT_BYTES_CONFIG, String.valueOf(64 << 20))));
        shapes.add(new Shape(
                topics.ledger().topic(),
                true,
                Map.of(MAX_BYTES, RECORD_BYTES, CLEANUP, "compact"),
                // Small segments keep a restart short. The lag lets every replica see each verdict.
                Map.of(
                        TopicConfig.SEGMENT_BYTES_CONFIG,
                        String.valueOf(32 << 20),
                        TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG,
                        "300000")));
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
                if (!ofTeams.contains(shape.name())) {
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
                .filter(shape -> restorable.contains(shape.name()) && !present.contains(shape.name()))
                .toList();
        return missing.isEmpty() ? List.of() : create(missing, true);
    }

    private List<String> check(Shape shape, TopicDescription topic) {
        List<String> problems = new ArrayList<>();
        if (shape.ordered() && topic.partitions().size() != 1) {
            problems.add(
                    "The topic " + shape.name() + " has " + topic.partitions().size()
                            + " partitions and must have 1. Delete it if it is unused, or choose another bobbin.topics.prefix.");
        }
        if (requests.contains(shape.name())) {
            warnIfRequestsCanBeLost(shape.name());
            return problems;
        }
        if (ofTeams.contains(shape.name())) {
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
        List<NewTopic> topics =
                missing.stream().map(shape -> newTopic(shape, replicas)).toList();
        List<String> problems = new ArrayList<>();
        kafka.admin()
                .createTopics(topics, new CreateTopicsOptions().validateOnly(!forReal))
                .values()
                .forEach((name, created) -> {
                    try {
                        KafkaClients.get(created);
                    } catch (TopicExistsException e) {
                        // Another replica was first.
                    } catch (KafkaException e) {
                        problems.add(
                                "The topic " + name + " cannot be created: " + e.getMessage()
                                        + " Create it by hand, or check"
                                        + " bobbin.topics.prefix, bobbin.topics.replication-factor and the service's Kafka rights.");
                    }
                });
        return problems;
    }

    private static NewTopic newTopic(Shape shape, int replicas) {
        Map<String, String> config = new HashMap<>(shape.preferred());
        config.putAll(shape.required());
        config.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, replicas >= 3 ? "2" : "1");
        config.put(TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false");
        return new NewTopic(shape.name(), shape.ordered() ? 1 : PUBLIC_PARTITIONS, (short) replicas).configs(config);
    }
}
