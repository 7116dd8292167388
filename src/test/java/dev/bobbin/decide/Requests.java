package dev.bobbin.decide;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Naming;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import dev.bobbin.model.request.ReplyAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Builds requests as admission would hand them over. */
public final class Requests {
    public List<String> after = List.of();
    String tenant = JobId.DEFAULT_TENANT;
    String name;
    Map<String, String> labels = Map.of();
    int priority;
    int maxAttempts = 3;
    Duration timeout = Duration.ofHours(24);
    Claim claim;
    String type = "wordcount";
    String inputFrom;
    public int bytes;

    public static JobRequest of(Consumer<Requests> changes) {
        Requests fields = new Requests();
        changes.accept(fields);
        String bulk = "x".repeat(fields.bytes);
        return new JobRequest(
                fields.type,
                fields.name,
                EngineKind.YARN,
                "default",
                fields.priority,
                fields.labels,
                Map.of(),
                fields.timeout,
                fields.maxAttempts,
                fields.after.stream()
                        .map(id -> new JobId(id).within(fields.tenant))
                        .toList(),
                fields.inputFrom == null ? null : new JobId(fields.inputFrom),
                fields.claim,
                JsonText.of(Map.of("bulk", bulk)),
                JsonText.of(Map.of(
                        "fields",
                        Arrays.asList(
                                        fields.name,
                                        fields.priority,
                                        fields.maxAttempts,
                                        fields.timeout,
                                        fields.after,
                                        fields.claim,
                                        bulk)
                                .toString())),
                null,
                null);
    }

    public static Command command(Origin origin, String requestId, Action action, String correlationId) {
        return command(
                JobId.tenantNamedBy(String.valueOf(requestId)).orElse(JobId.DEFAULT_TENANT),
                origin,
                requestId,
                action,
                correlationId);
    }

    static Action unreadable() {
        return new Action.Reject(new JobError(ErrorCode.INVALID_REQUEST, "not JSON"), Naming.NONE, null, false);
    }

    static Command replyingTo(ReplyAddress address, Command sent) {
        return new Command(
                sent.tenant(), sent.origin(), sent.raw(), sent.requestId(), sent.type(), sent.action(), address);
    }

    static Command command(String tenant, Origin origin, String requestId, Action action, String correlationId) {
        RawRequest raw = RawRequest.capped(
                null, new byte[0], List.of(new RawRequest.Header("correlation-id", correlationId.getBytes(UTF_8))));
        return new Command(
                tenant,
                origin,
                raw,
                requestId == null ? null : requestId.replace(tenant + "~", ""),
                "wordcount",
                action);
    }
}
