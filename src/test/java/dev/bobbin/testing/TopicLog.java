package dev.bobbin.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.header.Header;

/** Every committed record of one topic, read as it arrives. */
public final class TopicLog implements AutoCloseable {
    /** A record, and when this reader got it. */
    public record Message(ConsumerRecord<byte[], byte[]> record, Instant received) {
        public String key() {
            return record.key() == null ? null : new String(record.key(), UTF_8);
        }

        public JsonNode json() {
            return Json.read(record.value(), JsonNode.class);
        }

        public String header(String name) {
            Header header = record.headers().lastHeader(name);
            return header == null ? null : new String(header.value(), UTF_8);
        }
    }

    private final String topic;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final List<Message> messages = new ArrayList<>();

    /** The topic must exist. */
    public TopicLog(KafkaClients kafka, String topic) {
        this.topic = topic;
        consumer = kafka.consumer(Map.of());
        consumer.assign(await()
                .ignoreExceptions()
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .until(() -> consumer.partitionsFor(topic), found -> !found.isEmpty())
                .stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList());
        Thread reader = new Thread(this::read, "read-" + topic);
        reader.setDaemon(true);
        reader.start();
    }

    public synchronized List<Message> all() {
        return List.copyOf(messages);
    }

    public List<Message> withKey(String key) {
        return all().stream().filter(message -> key.equals(message.key())).toList();
    }

    public Message awaitKey(String key) {
        return awaitFirst(message -> key.equals(message.key()), Replica.PATIENCE);
    }

    public Message awaitFirst(Predicate<Message> wanted) {
        return awaitFirst(wanted, Replica.PATIENCE);
    }

    /** Each message is tested once, in order. */
    public synchronized Message awaitFirst(Predicate<Message> wanted, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        for (int next = 0; ; next++) {
            while (next == messages.size()) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    throw new AssertionError(
                            "None of the " + next + " records of " + topic + " matched within " + limit);
                }
                try {
                    TimeUnit.NANOSECONDS.timedWait(this, left);
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            }
            if (wanted.test(messages.get(next))) {
                return messages.get(next);
            }
        }
    }

    @Override
    public void close() {
        consumer.wakeup();
    }

    private void read() {
        try {
            while (true) {
                add(consumer.poll(Duration.ofSeconds(1)));
            }
        } catch (WakeupException closed) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private synchronized void add(ConsumerRecords<byte[], byte[]> records) {
        Instant now = Instant.now();
        records.forEach(record -> messages.add(new Message(record, now)));
        notifyAll();
    }
}
