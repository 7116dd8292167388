package dev.bobbin.ledger.mail;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import dev.bobbin.model.request.ReplyAddress;
import dev.bobbin.model.result.JobExecutionResult;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Wait;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** A record that users read: a result, an event or a dead letter. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Letter(byte @Nullable [] key, byte @Nullable [] value, List<RawRequest.Header> headers) {

    static Letter about(JobState job, List<Wait> waits, Map<String, String> traceHeaders) {
        return of(job.id(), JobExecutionResult.of(job, waits), traceHeaders);
    }

    static Letter of(Decisions.Reply reply) {
        return of(reply.job(), reply.body(), reply.recipient().headers());
    }

    private static Letter of(@Nullable JobId job, Object body, Map<String, String> traceHeaders) {
        List<RawRequest.Header> headers = new ArrayList<>();
        traceHeaders.forEach((name, value) -> headers.add(new RawRequest.Header(name, value.getBytes(ISO_8859_1))));
        return new Letter(job == null ? null : job.value().getBytes(UTF_8), Json.write(body), headers);
    }

    static Letter of(Decisions.DeadLetter dead) {
        RawRequest raw = dead.command().raw();
        Map<String, Object> added = new LinkedHashMap<>();
        added.put("bobbin-job-id", dead.command().rejectionId());
        added.put("bobbin-error-code", dead.error().code());
        added.put("bobbin-error-message", dead.error().message());
        if (dead.command().origin() instanceof Origin.Kafka origin) {
            added.put("bobbin-origin", "kafka");
            added.put("bobbin-origin-topic", origin.topic());
            added.put("bobbin-origin-partition", origin.partition());
            added.put("bobbin-origin-offset", origin.offset());
        } else {
            added.put("bobbin-origin", "rest");
        }
        if (raw.truncated()) {
            added.put("bobbin-truncated", true);
        }
        // A dead letter that is sent again and rejected again has them already.
        List<RawRequest.Header> headers = new ArrayList<>(raw.headers());
        headers.removeIf(header -> added.containsKey(header.name()));
        added.forEach((name, value) ->
                headers.add(new RawRequest.Header(name, value.toString().getBytes(UTF_8))));
        return new Letter(raw.key(), raw.value(), headers);
    }

    ProducerRecord<byte[], byte[]> to(String topic) {
        return to(new ReplyAddress(topic, null));
    }

    ProducerRecord<byte[], byte[]> to(ReplyAddress address) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(address.topic(), address.partition(), key, value);
        headers.forEach(header -> record.headers().add(header.name(), header.value()));
        return record;
    }
}
