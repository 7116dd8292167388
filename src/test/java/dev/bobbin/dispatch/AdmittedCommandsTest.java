package dev.bobbin.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.decide.Requests;
import dev.bobbin.ledger.records.CommandRecords;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;

class AdmittedCommandsTest {
    private final AtomicInteger admitted = new AtomicInteger();

    @Test
    void commandsComeInOrderAndAreAdmittedOnlyAsTheyAreNeeded() {
        AdmittedCommands commands = read(
                LongStream.range(10, 60)
                        .mapToObj(offset -> record(offset, 100_000))
                        .toList(),
                10);

        assertThat(commands.next().requestId()).isEqualTo("10");
        assertThat(admitted).hasValueLessThan(5);
        assertThat(commands.nextOffset()).isEqualTo(11);
        assertThat(commands)
                .toIterable()
                .extracting(command -> Long.valueOf(command.requestId()))
                .hasSize(49)
                .isSorted();
        assertThat(commands.nextOffset()).isEqualTo(60);
    }

    @Test
    void aRecordThatIsNotBobbinsIsPassedOver() {
        AdmittedCommands commands =
                read(List.of(record(0, 1), new ConsumerRecord<>("commands", 0, 1, null, new byte[1])), 0);

        assertThat(commands).toIterable().hasSize(1);
        assertThat(commands.nextOffset()).isEqualTo(2);
    }

    @Test
    void aTopicThatStartsAgainEndsTheTerm() {
        assertThatThrownBy(() -> read(List.of(record(0, 1)), 7).hasNext()).hasMessageContaining("starts again");
    }

    private AdmittedCommands read(List<ConsumerRecord<byte[], byte[]>> records, long first) {
        return new AdmittedCommands(
                records,
                envelope -> {
                    admitted.incrementAndGet();
                    String id = new String(envelope.raw().key(), UTF_8);
                    return Requests.command(envelope.origin(), id, new Action.Cancel(new JobId("a")), id);
                },
                first);
    }

    private static ConsumerRecord<byte[], byte[]> record(long offset, int bytes) {
        RawRequest raw = RawRequest.capped(String.valueOf(offset).getBytes(UTF_8), new byte[bytes], List.of());
        ProducerRecord<byte[], byte[]> sent = CommandRecords.of(
                new TopicPartition("commands", 0),
                new Envelope("default", new Origin.Rest("call"), raw, Map.of(), null));
        return new ConsumerRecord<>(
                "commands",
                0,
                offset,
                0,
                TimestampType.CREATE_TIME,
                0,
                bytes,
                sent.key(),
                sent.value(),
                sent.headers(),
                Optional.empty());
    }
}
