package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import dev.bobbin.kafka.ReplyTopics;
import dev.bobbin.kafka.TopicSettings;
import dev.bobbin.kafka.Topics;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import dev.bobbin.model.request.ReplyAddress;
import dev.bobbin.tenant.TenantSettings;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicGrantsTest {
    private static final SmallRyeConfig CONFIG = new SmallRyeConfigBuilder()
            .addDiscoveredConverters()
            .withDefaultValues(Map.of(
                    "bobbin.topics.prefix", "bobbin",
                    "bobbin.topics.reply-allowed", "*",
                    "bobbin.tenants.red.reply-topics", "red.*, answers",
                    "bobbin.tenants.blue.result-topic", "red.looking"))
            .withMapping(TopicSettings.class)
            .withMapping(TenantSettings.class)
            .build();

    private final TopicSettings topics = CONFIG.getConfigMapping(TopicSettings.class);
    private final TenantSettings tenants = CONFIG.getConfigMapping(TenantSettings.class);
    private final TopicGrants grants =
            new TopicGrants(new ReplyTopics(new Topics(topics, tenants), topics, tenants), topics);

    @ParameterizedTest
    @CsvSource({"default, anything", "red, red.app", "red, answers"})
    void aTopicThatMatchesIsTheReplyAddress(String tenant, String topic) {
        assertThat(check(tenant, topic, null).replyTo()).isEqualTo(new ReplyAddress(topic, null));
    }

    @ParameterizedTest
    @CsvSource({
        "blue, answers", "red, redXapp", "red, answers2", "red, red.looking", "default, bobbin.commands",
        "default, bobbin.ledger", "default, bobbin.red.requests", "default, __consumer_offsets", "default, a/b",
                "default, ''"
    })
    void anyOtherAndBobbinsOwnAreForbidden(String tenant, String topic) {
        Command command = check(tenant, topic, null);

        assertThat(command.replyTo()).isNull();
        assertThat(((Action.Reject) command.action()).error().code()).isEqualTo(ErrorCode.FORBIDDEN);
    }

    @Test
    void aPartitionIsFourBytesOrDigits() {
        assertThat(check("default", "t", Ints.toByteArray(49)).replyTo().partition())
                .isEqualTo(49);
        assertThat(check("default", "t", "1000".getBytes(UTF_8)).replyTo().partition())
                .isEqualTo(1000);
        assertThat(List.of("-1", "one", ""))
                .allMatch(text -> check("default", "t", text.getBytes(UTF_8)).action() instanceof Action.Reject);
    }

    private Command check(String tenant, String topic, byte[] partition) {
        RawRequest raw = RawRequest.capped(
                null,
                null,
                List.of(
                        new RawRequest.Header("kafka_replyTopic", topic.getBytes(UTF_8)),
                        new RawRequest.Header("kafka_replyPartition", partition)));
        Origin origin = new Origin.Kafka("requests", "id", 0, 0, 0, -1);
        return grants.check(new Command(tenant, origin, raw, null, "cancel", new Action.Cancel(new JobId("a"))));
    }
}
