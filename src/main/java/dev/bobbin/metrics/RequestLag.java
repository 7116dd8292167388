package dev.bobbin.metrics;

import com.google.common.collect.Maps;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.threads.Daemons;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;

/** Asks Kafka how many records are unread in each request topic and in the commands topic, so that no scrape waits for it. */
@Singleton
final class RequestLag {
    private static final Logger LOG = Logger.getLogger(RequestLag.class);
    private static final int INTERVAL_SECONDS = 5;

    private final KafkaClients kafka;
    private final Topics topics;
    private final LedgerView view;
    private final ScheduledExecutorService thread = Daemons.scheduler("lag", 1);
    private volatile Map<String, Long> latest = Map.of();

    RequestLag(KafkaClients kafka, Topics topics, LedgerView view, Leadership leadership) {
        this.kafka = kafka;
        this.topics = topics;
        this.view = view;
        var unused = thread.scheduleWithFixedDelay(
                () -> refresh(leadership.isHeld()), 0, INTERVAL_SECONDS, TimeUnit.SECONDS);
    }

    /** By topic; empty while it is not known. */
    Map<String, Long> latest() {
        return latest;
    }

    /** Empty for the commands topic, which all tenants share. */
    String tenantOf(String topic) {
        return topics.byTenant().entrySet().stream()
                .filter(tenant -> tenant.getValue().requests().contains(topic))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("");
    }

    @PreDestroy
    void stop() {
        thread.shutdownNow();
    }

    private void refresh(boolean leading) {
        try {
            latest = leading ? measure() : Map.of();
        } catch (RuntimeException e) {
            latest = Map.of();
            LOG.debug("The lag could not be read", e);
        }
    }

    private Map<String, Long> measure() {
        List<TopicPartition> partitions = new ArrayList<>(List.of(topics.commands()));
        List<String> requests = topics.byTenant().values().stream()
                .flatMap(tenant -> tenant.requests().stream())
                .toList();
        KafkaClients.get(kafka.admin().describeTopics(requests).allTopicNames())
                .forEach((name, topic) ->
                        topic.partitions().forEach(part -> partitions.add(new TopicPartition(name, part.partition()))));
        Map<TopicPartition, Long> starts = offsets(partitions, OffsetSpec.earliest());
        // The ends come before the positions, so that what arrives and is read in between does not count.
        Map<TopicPartition, Long> ends = offsets(partitions, OffsetSpec.latest());
        Map<TopicPartition, Long> positions = positions();

        Map<String, Long> lag = new TreeMap<>();
        ends.forEach((partition, end) -> {
            long next = Math.max(starts.getOrDefault(partition, 0L), positions.getOrDefault(partition, 0L));
            lag.merge(partition.topic(), Math.max(0, end - next), Long::sum);
        });
        return lag;
    }

    private Map<TopicPartition, Long> positions() {
        Map<TopicPartition, Long> positions = new HashMap<>();
        for (Topics.OfTenant tenant : topics.byTenant().values()) {
            KafkaClients.get(kafka.admin()
                            .listConsumerGroupOffsets(tenant.intakeGroup())
                            .partitionsToOffsetAndMetadata())
                    .forEach((partition, committed) -> {
                        // A group keeps its offsets in a topic that has since gone to another tenant.
                        if (committed != null && tenant.requests().contains(partition.topic())) {
                            positions.put(partition, committed.offset());
                        }
                    });
        }
        positions.put(topics.commands(), view.checkpoint().nextCommandOffset());
        return positions;
    }

    private Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec which) {
        ListOffsetsOptions committed = new ListOffsetsOptions(IsolationLevel.READ_COMMITTED);
        return Maps.transformValues(
                KafkaClients.get(kafka.admin()
                        .listOffsets(Maps.toMap(partitions, partition -> which), committed)
                        .all()),
                found -> found.offset());
    }
}
