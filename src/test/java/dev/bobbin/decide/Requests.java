package dev.bobbin.decide;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Builds requests as admission would hand them over. */
public final class Requests {
    String name;
    int priority;
    int maxAttempts = 3;
    Duration timeout = Duration.ofHours(24);
    List<String> after = List.of();
    Claim claim;
    String type = "wordcount";
    String inputFrom;

    public static JobRequest of(Consumer<Requests> changes) {
        Requests fields = new Requests();
        changes.accept(fields);
        return new JobRequest(
                fields.type,
                fields.name,
                EngineKind.YARN,
                "default",
                fields.priority,
                Map.of(),
                Map.of(),
                fields.timeout,
                fields.maxAttempts,
                fields.after.stream().map(JobId::new).toList(),
                fields.claim,
                Json.MAPPER.createObjectNode().put("inputFrom", fields.inputFrom),
                Json.MAPPER.createObjectNode(),
                Arrays.asList(
                                fields.name,
                                fields.priority,
                                fields.maxAttempts,
                                fields.timeout,
                                fields.after,
                                fields.claim)
                        .toString());
    }

    static Command command(Origin origin, String requestId, Action action, String correlationId) {
        RawRequest raw = RawRequest.capped(
                null, new byte[0], List.of(new RawRequest.Header("correlation-id", correlationId.getBytes(UTF_8))));
        String tenant = JobId.tenantNamedBy(String.valueOf(requestId)).orElse(JobId.DEFAULT_TENANT);
        return new Command(
                tenant,
                origin,
                raw,
                requestId == null ? null : requestId.replace(tenant + "~", ""),
                "wordcount",
                action);
    }
}
