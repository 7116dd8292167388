package dev.bobbin.kafka;

import dev.bobbin.model.JobId;
import dev.bobbin.tenant.TenantSettings;
import jakarta.inject.Singleton;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** The names of everything that one installation keeps in Kafka. */
@Singleton
public final class Topics {
    /** The limit on a record in the topics that carry whole requests. */
    static final int MAX_RECORD_BYTES = 8 * 1024 * 1024;

    /**
     * The topics that one tenant uses.
     *
     * @param requests none if its requests are not taken
     * @param intakeGroup the consumer group that reads them
     */
    public record OfTenant(
            List<String> requests, String results, String events, String deadLetter, String intakeGroup) {}

    private final String prefix;
    private final Map<String, OfTenant> byTenant = new TreeMap<>();

    public Topics(TopicSettings settings, TenantSettings tenants) {
        prefix = settings.prefix();
        List<String> shared = Stream.concat(
                        Stream.of(prefix + ".requests"), settings.moreRequests().orElse(List.of()).stream())
                .distinct()
                .toList();
        byTenant.put(
                JobId.DEFAULT_TENANT,
                new OfTenant(
                        tenants.served().contains(JobId.DEFAULT_TENANT) ? shared : List.of(),
                        prefix + ".results",
                        prefix + ".events",
                        prefix + ".dead-letter",
                        prefix + ".intake"));
        tenants.tenants().forEach((name, team) -> {
            String stem = prefix + "." + name;
            byTenant.put(
                    name,
                    new OfTenant(
                            List.of(team.requestTopic().orElse(stem + ".requests")),
                            team.resultTopic().orElse(stem + ".results"),
                            team.eventTopic().orElse(stem + ".events"),
                            team.deadLetterTopic().orElse(stem + ".dead-letter"),
                            prefix + ".intake." + name));
        });
    }

    public Map<String, OfTenant> byTenant() {
        return Collections.unmodifiableMap(byTenant);
    }

    /** Whether Bobbin reads the topic or writes to it for any other purpose than replies. */
    public boolean isOwn(String topic) {
        return topic.equals(commands().topic())
                || topic.equals(ledger().topic())
                || byTenant.values().stream()
                        .anyMatch(own -> own.requests().contains(topic)
                                || List.of(own.results(), own.events(), own.deadLetter())
                                        .contains(topic));
    }

    public TopicPartition commands() {
        return new TopicPartition(prefix + ".commands", 0);
    }

    public TopicPartition ledger() {
        return new TopicPartition(prefix + ".ledger", 0);
    }

    /** The dispatchers' consumer group, and their transactional id. */
    public String dispatcher() {
        return prefix + ".dispatcher";
    }

    /** The consumer group in which a webhook reads the results. */
    public String webhook(String name) {
        return prefix + ".webhook." + name;
    }

    /** The consumer group that holds the note of which Hadoop has been reached. */
    public String reached() {
        return prefix + ".reached";
    }
}
