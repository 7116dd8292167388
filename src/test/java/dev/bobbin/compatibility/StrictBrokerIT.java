package dev.bobbin.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.TopicSettings;
import dev.bobbin.kafka.TopicSetup;
import dev.bobbin.kafka.Topics;
import dev.bobbin.tenant.TenantSettings;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.KafkaBroker;
import dev.bobbin.testing.Replica;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A broker whose {@link StrictPolicy} refuses topic settings, as hosted ones do. */
@Tag("compatibility")
class StrictBrokerIT {
    private static KafkaBroker broker;
    private static KafkaClients kafka;

    @BeforeAll
    static void start() {
        broker = KafkaBroker.with(
                "create.topic.policy.class.name=" + StrictPolicy.class.getName(),
                "alter.config.policy.class.name=" + StrictPolicy.class.getName());
        kafka = new KafkaClients(Map.of("bootstrap.servers", broker.address()));
    }

    @AfterAll
    static void stop() {
        kafka.close();
        broker.close();
    }

    @Test
    void threeJobsRunWhereEveryOptionalSettingIsRefused() throws Exception {
        try (Installation bobbin =
                        new Installation(broker, HadoopCluster.shared().confDir());
                ThreeJobs three = new ThreeJobs(bobbin, HadoopCluster.shared().fileSystem())) {
            Replica replica = bobbin.start();

            three.runAndCheck();

            assertThat(settingsOf(bobbin.topic("ledger"))).containsOnlyKeys("cleanup.policy", "max.message.bytes");
            assertThat(settingsOf(bobbin.topic("requests"))).containsEntry("retention.ms", "2592000000");
            assertThat(replica.process().output())
                    .contains("segment.bytes, unclean.leader.election.enable for the topic " + bobbin.topic("ledger"));
        }
    }

    @Test
    void onlyWhatIsRefusedIsLeftOut() {
        TopicSetup setup = setUp(StrictPolicy.LARGE_SEGMENTS);

        assertThat(setup.ensure(false)).isEmpty();
        assertThat(setup.ensure(true)).isEmpty();

        assertThat(settingsOf("large.ledger"))
                .containsEntry("segment.bytes", "67108864")
                .containsKeys("min.compaction.lag.ms", "min.insync.replicas")
                .doesNotContainKey("unclean.leader.election.enable");
    }

    @Test
    void aSettingThatIsNeededIsNeverLeftOut() {
        assertThat(setUp(StrictPolicy.SMALL_RECORDS).ensure(true))
                .hasSize(3)
                .allMatch(problem -> problem.contains("Not allowed here: max.message.bytes=8388608"));
    }

    private static TopicSetup setUp(String prefix) {
        SmallRyeConfig config = new SmallRyeConfigBuilder()
                .withDefaultValue("bobbin.topics.prefix", prefix)
                .withMapping(TopicSettings.class)
                .withMapping(TenantSettings.class)
                .withValidateUnknown(false)
                .build();
        TopicSettings settings = config.getConfigMapping(TopicSettings.class);
        return new TopicSetup(kafka, new Topics(settings, config.getConfigMapping(TenantSettings.class)), settings);
    }

    private static Map<String, String> settingsOf(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return await()
                .ignoreExceptions()
                .until(
                        () -> KafkaClients.get(
                                kafka.admin().describeConfigs(List.of(resource)).all()),
                        found -> !found.isEmpty())
                .get(resource)
                .entries()
                .stream()
                .filter(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
                .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
    }
}
