package dev.bobbin.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.model.Json;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Times bursts of requests, from the first one produced until a reader has a committed record for each. */
final class Bursts {
    static final int SIZE = 10_000;

    private static final int WARM_UP_ROUNDS = 12;
    private static final int ROUNDS = 5;

    private static final String CHECKED = "-checked";

    private final Installation bobbin;
    private final Jobs jobs;
    private int bursts;
    private Instant firstSent;

    /** Medians, and Bobbin's first burst. A request is durable, and acknowledged, once it is in the commands topic. */
    record Times(Duration bare, Duration checking, Duration durable, Duration decided, Duration decidedCold) {}

    Bursts(Installation bobbin, Jobs jobs) {
        this.bobbin = bobbin;
        this.jobs = jobs;
    }

    /**
     * A bare loop, one that also checks each request, and Bobbin take turns. The jobs wait for one that never comes, so
     * that only admitting them is timed.
     */
    Times measure(AdmissionAlone admission) throws Exception {
        String from = bobbin.topic("bare-in-" + bursts);
        String to = bobbin.topic("bare-out-" + bursts);
        List<Duration> bare = new ArrayList<>();
        List<Duration> checking = new ArrayList<>();
        List<Duration> durable = new ArrayList<>();
        List<Duration> own = new ArrayList<>();
        try (BareLoop loop = new BareLoop(bobbin.kafka(), from, to, ConsumerRecord::value);
                BareLoop checker = new BareLoop(bobbin.kafka(), from + CHECKED, to + CHECKED, admission)) {
            for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
                String prefix = "burst" + bursts++ + "-";
                List<String> ids =
                        IntStream.range(0, SIZE).mapToObj(i -> prefix + i).toList();
                bare.add(time(from, to, ids, jobs::waiting));
                checking.add(time(from + CHECKED, to + CHECKED, ids, jobs::waiting));
                long commands = commandsWritten() + SIZE;
                CompletableFuture<Instant> allDurable = CompletableFuture.supplyAsync(() -> {
                    await().atMost(Replica.PATIENCE)
                            .pollInterval(Duration.ofMillis(10))
                            .until(() -> commandsWritten() >= commands);
                    return Instant.now();
                });
                own.add(time(bobbin.topic("requests"), bobbin.topic("events"), ids, jobs::waiting));
                durable.add(Duration.between(firstSent, allDurable.get()));
                time(
                        bobbin.topic("requests"),
                        bobbin.topic("results"),
                        ids,
                        id -> Map.of("type", "cancel", "jobId", id));
            }
        }
        return new Times(warmMedian(bare), warmMedian(checking), warmMedian(durable), warmMedian(own), own.get(0));
    }

    private static Duration warmMedian(List<Duration> rounds) {
        return Report.median(rounds.subList(WARM_UP_ROUNDS, rounds.size()));
    }

    private Duration time(String in, String out, List<String> ids, Function<String, Object> request) throws Exception {
        List<ProducerRecord<byte[], byte[]>> records = ids.stream()
                .map(id -> new ProducerRecord<>(in, id.getBytes(UTF_8), Json.write(request.apply(id))))
                .toList();
        Set<String> missing = new HashSet<>(ids);
        try (KafkaConsumer<byte[], byte[]> reader = bobbin.kafka().consumer(Map.of())) {
            reader.assign(reader.partitionsFor(out).stream()
                    .map(partition -> new TopicPartition(out, partition.partition()))
                    .toList());
            reader.seekToEnd(List.of());
            reader.assignment().forEach(reader::position);
            firstSent = Instant.now();
            return Report.time(() -> {
                for (ProducerRecord<byte[], byte[]> record : records) {
                    var unused = bobbin.producer().send(record);
                }
                Instant deadline = Instant.now().plus(Replica.PATIENCE);
                while (!missing.isEmpty()) {
                    assertThat(Instant.now())
                            .as("%d records are missing", missing.size())
                            .isBefore(deadline);
                    reader.poll(Duration.ofSeconds(1))
                            .forEach(record -> missing.remove(new String(record.key(), UTF_8)));
                }
            });
        }
    }

    private long commandsWritten() {
        TopicPartition commands = new TopicPartition(bobbin.topic("commands"), 0);
        return KafkaClients.get(bobbin.kafka()
                        .admin()
                        .listOffsets(Map.of(commands, OffsetSpec.latest()))
                        .partitionResult(commands))
                .offset();
    }
}
