package dev.bobbin.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.Json;
import dev.bobbin.testing.WebhookReceiver;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookTest {
    private static final String URL = "http://127.0.0.1:1/hidden";
    private static final String SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";

    @Test
    void aReplacedSecretFileSignsTheNextPost(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("secret"), "whsec_" + "A".repeat(32) + "\n");
        try (WebhookReceiver receiver = new WebhookReceiver()) {
            WebhookClient client =
                    new WebhookClient(hook(Map.of("url", receiver.url(), "secret-file", file.toString())));
            Files.writeString(file, SECRET + "\r\n");
            receiver.answerWith(429, Map.of("Retry-After", "7"));

            assertThat(client.post("msg_1", "{\"a\": \"数据\"}".getBytes(UTF_8)).retryAfter())
                    .hasSeconds(7);
            WebhookReceiver.Received call = receiver.all().get(0);
            new com.standardwebhooks.Webhook(SECRET).verify(call.body(), call.headers());

            Files.delete(file);
            assertThat(client.post("msg_2", new byte[1]).text()).contains("bobbin.webhooks.ops.secret-file");
            assertThat(receiver.all()).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "url, example.com/hidden, https://HOST/PATH",
        "url, https://ann:hidden@example.com, no user name",
        "url-file, /hidden, only one of",
        "secret, hidden-but-not-base64, openssl rand",
        "on, running, SUCCEEDED",
        "tenant, rde, red"
    })
    void aBadSettingIsNamedAndNoSecretIsQuoted(String key, String value, String remedy) {
        Map<String, String> settings = new HashMap<>(Map.of("url", URL));
        settings.put(key, value);

        assertThatThrownBy(() -> hook(settings))
                .hasMessageContainingAll("bobbin.webhooks.ops", remedy)
                .hasMessageNotContaining("hidden");
    }

    @Test
    void usersTextStaysTextInAChatMessage() {
        byte[] result = Json.write(Map.of(
                "requestId",
                "a` @all\n<!here>",
                "tenant",
                "default",
                "status",
                "REJECTED",
                "error",
                Map.of("code", "INVALID_REQUEST", "message", "<http://x|y> & z")));

        assertThat(Json.read(hook(Map.of("url", URL, "format", "slack")).bodyFor(result), JsonNode.class)
                        .get("text")
                        .asText())
                .isEqualTo(
                        "Bobbin: a request with the id `a' @all &lt;!here&gt;` was rejected.\nINVALID_REQUEST: `&lt;http://x|y&gt; &amp; z`");
    }

    private static Webhook hook(Map<String, String> settings) {
        SmallRyeConfigBuilder config = new SmallRyeConfigBuilder().withMapping(WebhookSettings.class);
        settings.forEach((key, value) -> config.withDefaultValue("bobbin.webhooks.ops." + key, value));
        return new Webhook(
                "ops",
                config.build()
                        .getConfigMapping(WebhookSettings.class)
                        .webhooks()
                        .get("ops"),
                Set.of("default", "red"));
    }
}
