package dev.bobbin.ledger.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.decide.MemoryLedger;
import dev.bobbin.decide.Requests;
import dev.bobbin.kafka.TopicSettings;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.records.LedgerRecord;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Submission;
import dev.bobbin.tenant.TenantSettings;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class OutboxTest {
    private static final Mailbox RED_RESULTS = new Mailbox("red", Mailbox.Kind.RESULTS);
    private static final Mailbox BLUE_RESULTS = new Mailbox("blue", Mailbox.Kind.RESULTS);

    private static final SmallRyeConfig CONFIG = new SmallRyeConfigBuilder()
            .addDiscoveredConverters()
            .withDefaultValues(Map.of(
                    "bobbin.topics.prefix",
                    "bobbin",
                    "bobbin.tenants.red.paths",
                    "/red",
                    "bobbin.tenants.blue.paths",
                    "/blue"))
            .withMapping(TopicSettings.class)
            .withMapping(TenantSettings.class)
            .build();
    private static final Topics TOPICS =
            new Topics(CONFIG.getConfigMapping(TopicSettings.class), CONFIG.getConfigMapping(TenantSettings.class));

    private final MemoryLedger ledger = new MemoryLedger();
    private final List<String> sent = new ArrayList<>();
    private TopicTrust trust = new TopicTrust();
    private Outbox outbox = outbox();

    @Test
    void lettersForADoubtedTopicWaitAndThenGoOutOnceInOrder() {
        finish("red~lost", "blue~lost");
        outbox.failed();
        sent.clear();
        trust.prove(BLUE_RESULTS);

        finish("red~a", "blue~a");
        finish("red~b");
        assertThat(sent).containsExactly("blue~a");

        trust.prove(RED_RESULTS);
        finish("red~c");
        finish();
        assertThat(sent).containsExactly("blue~a", "red~a", "red~b", "red~c");
        assertThat(outbox.hasDeliveries()).isFalse();
    }

    @Test
    void anotherReplicaHoldsTheLettersUntilItHasProofOfItsOwn() {
        trust.doubt(RED_RESULTS);
        finish("red~a");
        ledger.reopen();
        trust = new TopicTrust();
        outbox = outbox();

        finish("red~b");
        assertThat(sent).isEmpty();

        trust.prove(RED_RESULTS);
        finish();
        assertThat(sent).containsExactly("red~a", "red~b");
    }

    @Test
    void aLetterForATenantThatIsGoneFromTheSettingsGoesToNobodyElse() {
        finish("green~a");

        assertThat(sent).isEmpty();
        assertThat(ledger.view().letters().countOf("green")).isEqualTo(1);
    }

    private Outbox outbox() {
        return new Outbox(TOPICS, ledger.view().letters(), trust);
    }

    private void finish(String... ids) {
        Decisions decisions = new Decisions();
        for (String id : ids) {
            Submission submission =
                    Submission.of(new JobId(id), 1, Instant.EPOCH, id, Requests.of(request -> {}), Map.of());
            decisions.put(JobState.pending(submission).finish(JobStatus.SUCCEEDED, null, Instant.EPOCH), true);
        }
        List<LedgerRecord> stored = new ArrayList<>(List.of(new LedgerRecord(LedgerRecord.BARRIER, "")));
        outbox.write(decisions, new Outbox.Transaction() {
            @Override
            public void send(ProducerRecord<byte[], byte[]> letter) {
                String id = new String(letter.key(), UTF_8);
                assertThat(letter.topic()).contains(new JobId(id).tenant());
                sent.add(id);
            }

            @Override
            public void store(LedgerRecord record) {
                stored.add(record);
            }
        });
        ledger.commit(stored);
    }
}
