package dev.bobbin.bench;

import dev.bobbin.kafka.KafkaClients;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.WakeupException;

/** The least that exactly-once processing can be: copy each poll to another topic in one transaction. */
final class BareLoop implements AutoCloseable {
    private final KafkaConsumer<byte[], byte[]> consumer;

    private final Function<ConsumerRecord<byte[], byte[]>, byte[]> work;

    /** It has the dispatcher's client settings. {@code work} gives each copy's value. */
    BareLoop(KafkaClients kafka, String from, String to, Function<ConsumerRecord<byte[], byte[]>, byte[]> work) {
        this.work = work;
        KafkaClients.get(kafka.admin()
                .createTopics(List.of(new NewTopic(from, 3, (short) 1), new NewTopic(to, 3, (short) 1)))
                .all());
        consumer = kafka.consumer(Map.of(ConsumerConfig.GROUP_ID_CONFIG, from));
        consumer.subscribe(List.of(from));
        Thread thread = new Thread(() -> {
            try (consumer;
                    KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of(
                            ProducerConfig.TRANSACTIONAL_ID_CONFIG, from, ProducerConfig.LINGER_MS_CONFIG, 50))) {
                producer.initTransactions();
                while (true) {
                    copy(consumer.poll(Duration.ofMillis(100)), producer, to);
                }
            } catch (WakeupException closed) {
                // Done.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private void copy(ConsumerRecords<byte[], byte[]> records, KafkaProducer<byte[], byte[]> producer, String to) {
        if (records.isEmpty()) {
            return;
        }
        producer.beginTransaction();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            var unused = producer.send(new ProducerRecord<>(to, record.key(), work.apply(record)));
        }
        producer.sendOffsetsToTransaction(records.nextOffsets(), consumer.groupMetadata());
        producer.commitTransaction();
    }

    @Override
    public void close() {
        consumer.wakeup();
    }
}
