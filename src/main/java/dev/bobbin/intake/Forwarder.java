package dev.bobbin.intake;

import static java.util.Objects.requireNonNull;

import dev.bobbin.admission.Admission;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.ledger.CommandLog;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Hands one tenant's records to the dispatcher, in order. */
final class Forwarder {
    private static final Logger LOG = Logger.getLogger(Forwarder.class);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(500);

    /** Its commands are a few times as large, and must reach even a throttled broker within one delivery timeout. */
    private static final long GROUP_BYTES = 1 << 20;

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
        Map<String, String> topicIds = new HashMap<>();
        for (TopicPartition partition : batch.partitions()) {
            if (!topicIds.containsKey(partition.topic())) {
                topicIds.put(partition.topic(), untilDone(() -> kafka.topicId(partition.topic())));
            }
        }
        Iterator<ConsumerRecord<byte[], byte[]>> records = batch.iterator();
        while (records.hasNext()) {
            int room = backPressure.awaitRoom();
            List<Arrival> group = new ArrayList<>();
            long bytes = 0;
            ConsumerRecord<byte[], byte[]> last = null;
            while (records.hasNext() && group.size() < room && bytes < GROUP_BYTES) {
                ConsumerRecord<byte[], byte[]> record = records.next();
                Arrival arrival = Arrival.of(record, requireNonNull(topicIds.get(record.topic())), last);
                group.add(arrival);
                bytes += arrival.raw().size();
                last = record;
            }
            List<byte[]> admitted = group.parallelStream()
                    .map(arrival -> Json.write(admission.admit(tenant, arrival.origin(), arrival.raw(), Map.of())))
                    .toList();
            backPressure.forwarded(untilDone(() -> commands.append(admitted)), bytes);
        }
    }

    private record Arrival(Origin origin, RawRequest raw) {
        /** {@code previous} is the record that is sent just before this one, without waiting for it. */
        static Arrival of(
                ConsumerRecord<byte[], byte[]> record,
                String topicId,
                @Nullable ConsumerRecord<byte[], byte[]> previous) {
            boolean follows = previous != null
                    && previous.partition() == record.partition()
                    && previous.topic().equals(record.topic());
            List<RawRequest.Header> headers = new ArrayList<>();
            record.headers().forEach(header -> headers.add(new RawRequest.Header(header.key(), header.value())));
            return new Arrival(
                    new Origin.Kafka(
                            record.topic(),
                            topicId,
                            record.partition(),
                            record.offset(),
                            record.timestamp(),
                            follows ? requireNonNull(previous).offset() : -1),
                    RawRequest.capped(record.key(), record.value(), headers));
        }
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
