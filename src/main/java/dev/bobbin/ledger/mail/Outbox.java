package dev.bobbin.ledger.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.kafka.Topics;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import dev.bobbin.model.result.JobExecutionResult;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.jboss.logging.Logger;

/** The records that users read: results, events and dead letters. */
public final class Outbox {
    private final Topics topics;

    public Outbox(Topics topics) {
        this.topics = topics;
    }

    public void forEachRecord(Decisions decisions, Consumer<ProducerRecord<byte[], byte[]>> send) {
        decisions
                .results()
                .forEach(job -> topicsOf(job.id())
                        .ifPresent(to -> send.accept(about(job, job.submission().headers(), to.results()))));
        decisions
                .events()
                .forEach(event -> topicsOf(event.job().id())
                        .ifPresent(to -> send.accept(about(event.job(), event.headers(), to.events()))));
        decisions
                .deadLetters()
                .forEach(letter -> topicsOf(letter.command().rejectionId())
                        .ifPresent(to -> send.accept(deadLetter(letter, to.deadLetter()))));
    }

    /** A guessed topic could be another team's, or a missing one that blocks every transaction. */
    private Optional<Topics.OfTenant> topicsOf(JobId job) {
        Topics.OfTenant own = topics.byTenant().get(job.tenant());
        if (own == null) {
            Logger.getLogger(Outbox.class)
                    .warnf("News of job %s is in the ledger only: its tenant is not in the settings.", job);
        }
        return Optional.ofNullable(own);
    }

    private static ProducerRecord<byte[], byte[]> about(JobState job, Map<String, String> headers, String topic) {
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(topic, job.id().value().getBytes(UTF_8), Json.write(JobExecutionResult.of(job)));
        headers.forEach((name, value) -> record.headers().add(name, value.getBytes(StandardCharsets.ISO_8859_1)));
        return record;
    }

    private static ProducerRecord<byte[], byte[]> deadLetter(Decisions.DeadLetter letter, String topic) {
        RawRequest raw = letter.command().raw();
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, raw.key(), raw.value());
        Headers headers = record.headers();
        raw.headers().forEach(header -> headers.add(header.name(), header.value()));
        set(headers, "bobbin-job-id", letter.command().rejectionId());
        set(headers, "bobbin-error-code", letter.error().code());
        set(headers, "bobbin-error-message", letter.error().message());
        if (letter.command().origin() instanceof Origin.Kafka origin) {
            set(headers, "bobbin-origin", "kafka");
            set(headers, "bobbin-origin-topic", origin.topic());
            set(headers, "bobbin-origin-partition", origin.partition());
            set(headers, "bobbin-origin-offset", origin.offset());
        } else {
            set(headers, "bobbin-origin", "rest");
        }
        if (raw.truncated()) {
            set(headers, "bobbin-truncated", true);
        }
        return record;
    }

    /** Replaces the header that a dead letter, sent again and rejected again, already has. */
    private static void set(Headers headers, String name, Object value) {
        headers.remove(name).add(name, value.toString().getBytes(UTF_8));
    }
}
