package dev.bobbin.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.testing.KafkaBroker;
import dev.bobbin.testing.Replica;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BoundedDecompressionIT {
    private static final int RECORD_BYTES = 230_000;

    /** As many as fit in 4 MB, and the one that exceeds it. */
    private static final int RECORDS_IN_A_POLL = 19;

    private record Seen(int partition, long offset, long timestamp, int number, int size) {}

    private final KafkaClients kafka =
            new KafkaClients(Map.of("bootstrap.servers", KafkaBroker.shared().address()));
    private final String topic = "compressed-" + UUID.randomUUID();
    private int numbers;

    @AfterEach
    void close() {
        kafka.close();
    }

    @Test
    void committedRecordsArriveOnceInSmallPollsAndAbortedOnesNever() {
        create(Map.of());
        List<Seen> committed = new ArrayList<>();
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of(
                "transactional.id", topic, "compression.type", "zstd", "batch.size", 12 << 20, "linger.ms", 60_000))) {
            producer.initTransactions();
            for (int round = 0; round < 4; round++) {
                producer.beginTransaction();
                List<Seen> sent = new ArrayList<>(send(producer, 0, 45, RECORD_BYTES));
                sent.addAll(send(producer, 1, 45, RECORD_BYTES));
                if (round % 2 == 0) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                    committed.addAll(sent);
                }
            }
        }

        List<Seen> read = read(committed.size());

        for (int partition : List.of(0, 1)) {
            assertThat(of(partition, read)).isEqualTo(of(partition, committed));
        }
    }

    @Test
    void aPartitionWithABacklogDoesNotStarveAnother() {
        create(Map.of());
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of("compression.type", "zstd"))) {
            send(producer, 0, 100, RECORD_BYTES);
            send(producer, 1, 100, RECORD_BYTES);
        }

        assertThat(read(200).subList(0, 100)).extracting(Seen::partition).contains(0, 1);
    }

    @Test
    void aLargeRecordThatTheBrokerCompressedStaysWhole() {
        create(Map.of("compression.type", "lz4", "max.message.bytes", String.valueOf(Topics.MAX_RECORD_BYTES)));
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of())) {
            List<Seen> sent = send(producer, 0, 2, Topics.MAX_RECORD_BYTES - 1_000);

            assertThat(read(2)).isEqualTo(sent);
        }
    }

    @Test
    void aConsumerThatCannotBeBoundedIsRefused() {
        assertThatThrownBy(() -> kafka.consumer(Map.of("group.protocol", "consumer")))
                .hasMessageContaining("needs the classic consumer");
    }

    private void create(Map<String, String> settings) {
        KafkaClients.get(kafka.admin()
                .createTopics(List.of(new NewTopic(topic, 2, (short) 1).configs(settings)))
                .all());
    }

    private List<Seen> send(KafkaProducer<byte[], byte[]> producer, int partition, int count, int size) {
        int first = numbers;
        List<Future<RecordMetadata>> sends = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            byte[] value = ByteBuffer.allocate(size).putInt(size - 4, numbers++).array();
            sends.add(producer.send(new ProducerRecord<>(topic, partition, null, value)));
        }
        producer.flush();
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    RecordMetadata sent = KafkaClients.get(sends.get(i));
                    return new Seen(partition, sent.offset(), sent.timestamp(), first + i, size);
                })
                .toList();
    }

    private List<Seen> read(int count) {
        List<Seen> read = new ArrayList<>();
        try (KafkaConsumer<byte[], byte[]> consumer = kafka.consumer(Map.of())) {
            consumer.assign(List.of(new TopicPartition(topic, 0), new TopicPartition(topic, 1)));
            await().atMost(Replica.PATIENCE)
                    .pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> {
                        ConsumerRecords<byte[], byte[]> poll = consumer.poll(Duration.ofMillis(100));
                        assertThat(poll.count()).isLessThanOrEqualTo(RECORDS_IN_A_POLL);
                        poll.forEach(record -> read.add(seen(record)));
                        return read.size() >= count;
                    });
        }
        return read;
    }

    private static Seen seen(ConsumerRecord<byte[], byte[]> record) {
        assertThat(record.leaderEpoch()).isPresent();
        int size = record.value().length;
        int number = ByteBuffer.wrap(record.value()).getInt(size - 4);
        return new Seen(record.partition(), record.offset(), record.timestamp(), number, size);
    }

    private static List<Seen> of(int partition, List<Seen> records) {
        return records.stream().filter(seen -> seen.partition() == partition).toList();
    }
}
