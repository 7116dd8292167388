package dev.bobbin.intake;

import dev.bobbin.admission.Admission;
import dev.bobbin.job.Command;
import dev.bobbin.job.Origin;
import dev.bobbin.job.RawRequest;
import dev.bobbin.ledger.CommandLog;
import dev.bobbin.ledger.KafkaClients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;

/** Hands one tenant's records to the dispatcher, in order. */
final class Forwarder {
    private static final Logger LOG = Logger.getLogger(Forwarder.class);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(500);

    private final String tenant;
    private final Admission admission;
    private final CommandLog commands;
    private final KafkaClients kafka;
    private final BackPressure backPressure;

    Forwarder(String tenant, Admission admission, CommandLog commands, KafkaClients kafka, BackPressure backPressure) {
        this.tenant = tenant;
        this.admission = admission;
        this.commands = commands;
        this.kafka = kafka;
        this.backPressure = backPressure;
    }

    /** Returns once every record's command is durable, which can take as long as an outage or a backlog. */
    void forward(ConsumerRecords<byte[], byte[]> batch) throws InterruptedException {
        for (TopicPartition partition : batch.partitions()) {
            String topicId = untilDone(() -> kafka.topicId(partition.topic()));
            List<ConsumerRecord<byte[], byte[]>> records = batch.records(partition);
            for (int from = 0; from < records.size(); ) {
                int to = (int) Math.min(records.size(), (long) from + backPressure.awaitRoom());
                send(records.subList(from, to), topicId);
                from = to;
            }
        }
    }

    private void send(List<ConsumerRecord<byte[], byte[]>> records, String topicId) throws InterruptedException {
        List<Command> admitted = new ArrayList<>();
        long follows = -1;
        long bytes = 0;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Origin origin = new Origin.Kafka(
                    record.topic(), topicId, record.partition(), record.offset(), record.timestamp(), follows);
            List<RawRequest.Header> headers = new ArrayList<>();
            record.headers().forEach(header -> headers.add(new RawRequest.Header(header.key(), header.value())));
            admitted.add(admission.admit(
                    tenant, origin, RawRequest.capped(record.key(), record.value(), headers), Map.of()));
            follows = record.offset();
            bytes += record.serializedValueSize();
        }
        backPressure.forwarded(untilDone(() -> commands.append(admitted)), bytes);
    }

    private static <T> T untilDone(Supplier<T> call) throws InterruptedException {
        for (boolean first = true; ; first = false) {
            try {
                return call.get();
            } catch (KafkaException e) {
                if (first && !Thread.currentThread().isInterrupted()) {
                    LOG.warnf("Requests wait in their topic until Kafka answers: %s", e);
                }
                Thread.sleep(RETRY_PAUSE.toMillis());
            }
        }
    }
}
