package dev.bobbin.notify;

import com.google.common.primitives.Longs;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Posts to one webhook. It follows no redirect, since that could lead to an address that the operator did not name. */
final class WebhookClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    /** {@code status} is 0 if there was no answer. */
    record Answer(int status, Duration retryAfter, String text) {
        boolean isSuccess() {
            return status / 100 == 2;
        }
    }

    private final Webhook hook;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .connectTimeout(CONNECT_TIMEOUT)
            .build();

    WebhookClient(Webhook hook) {
        this.hook = hook;
    }

    Answer post(String id, byte[] body) throws InterruptedException {
        CompletableFuture<HttpResponse<Void>> call;
        try {
            call = http.sendAsync(request(id, body), HttpResponse.BodyHandlers.discarding());
        } catch (IllegalArgumentException unusableFile) {
            return new Answer(0, Duration.ZERO, String.valueOf(unusableFile.getMessage()));
        }
        try {
            // A request's own timeout would not cover the answer's body.
            HttpResponse<Void> response = call.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            long seconds = response.headers()
                    .firstValue("Retry-After")
                    .map(Longs::tryParse)
                    .orElse(0L);
            return new Answer(
                    response.statusCode(),
                    Duration.ofSeconds(Math.max(0, seconds)),
                    "HTTP status " + response.statusCode());
        } catch (ExecutionException e) {
            return new Answer(0, Duration.ZERO, String.valueOf(e.getCause()));
        } catch (TimeoutException e) {
            return new Answer(0, Duration.ZERO, "no answer in " + TIMEOUT.toSeconds() + " seconds");
        } finally {
            call.cancel(true);
        }
    }

    private HttpRequest request(String id, byte[] body) {
        long timestamp = Instant.now().getEpochSecond();
        HttpRequest.Builder request = HttpRequest.newBuilder(hook.address())
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .header("Content-Type", "application/json")
                .header("User-Agent", "Bobbin")
                .header("webhook-id", id)
                .header("webhook-timestamp", String.valueOf(timestamp));
        hook.signature(id, timestamp, body).ifPresent(signature -> request.header("webhook-signature", signature));
        return request.build();
    }
}
