package dev.bobbin.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import dev.bobbin.cluster.security.SecretFile;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Json;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One webhook's settings, checked. No message quotes its address or its secret. */
final class Webhook {
    private static final String SECRET_PREFIX = "whsec_";
    private static final int MIN_KEY_BYTES = 16;

    private final String name;
    private final WebhookSettings.Hook settings;
    private final Set<String> statuses;
    private final Set<String> tenants;

    /** Bad settings are refused with an {@link IllegalArgumentException} that names the one to fix. */
    Webhook(String name, WebhookSettings.Hook settings, Set<String> knownTenants) {
        this.name = name;
        this.settings = settings;
        if (!JobId.isName(name)) {
            throw new IllegalArgumentException(
                    "Rename bobbin.webhooks." + name + ": use ASCII letters, digits, '_' and '-'.");
        }
        Set<String> endings = Stream.of(JobStatus.values())
                .filter(JobStatus::isFinal)
                .map(JobStatus::name)
                .collect(Collectors.toSet());
        statuses = chosen("on", settings.on(), endings, status -> status.toUpperCase(Locale.ROOT));
        tenants = chosen("tenant", settings.tenant(), knownTenants, tenant -> tenant);
        address();
        key();
    }

    String name() {
        return name;
    }

    Set<String> tenants() {
        return tenants;
    }

    /** People read a chat, so it hears of a pipeline once, and not again for each of its steps. */
    boolean wants(JsonNode result) {
        return statuses.contains(result.path("status").asText())
                && !(settings.format() == WebhookSettings.Style.SLACK && result.has("pipeline"));
    }

    byte[] bodyFor(byte[] result) {
        return switch (settings.format()) {
            case RESULT -> result;
            case SLACK -> ChatMessage.about(Json.read(result, JsonNode.class));
        };
    }

    /** A file is read each time, so a replaced one needs no restart. */
    URI address() {
        String url = value("url", settings.url(), settings.urlFile()).orElse("");
        try {
            URI uri = new URI(url);
            if (List.of("http", "https").contains(String.valueOf(uri.getScheme()))
                    && uri.getHost() != null
                    && uri.getUserInfo() == null) {
                return uri;
            }
        } catch (URISyntaxException e) {
            // Refused below, without quoting it.
        }
        throw new IllegalArgumentException("Set " + setting("url") + " or .url-file to an address such as"
                + " https://HOST/PATH, with no user name or password.");
    }

    /** As Standard Webhooks defines it. Empty without a secret. */
    Optional<String> signature(String id, long timestamp, byte[] body) {
        return key().map(key -> "v1,"
                + Base64.getEncoder()
                        .encodeToString(Hashing.hmacSha256(key)
                                .newHasher()
                                .putString(id + "." + timestamp + ".", UTF_8)
                                .putBytes(body)
                                .hash()
                                .asBytes()));
    }

    private Optional<byte[]> key() {
        return value("secret", settings.secret(), settings.secretFile()).map(secret -> {
            String encoded = secret.startsWith(SECRET_PREFIX) ? secret.substring(SECRET_PREFIX.length()) : secret;
            byte[] key = BaseEncoding.base64().canDecode(encoded)
                    ? BaseEncoding.base64().decode(encoded)
                    : new byte[0];
            if (key.length < MIN_KEY_BYTES) {
                throw new IllegalArgumentException("The secret of bobbin.webhooks." + name + " must be " + SECRET_PREFIX
                        + " and at least " + MIN_KEY_BYTES + " bytes in Base64. Make one with"
                        + " `echo whsec_$(openssl rand -base64 32)`.");
            }
            return key;
        });
    }

    private Optional<String> value(String key, Optional<String> given, Optional<String> file) {
        if (given.isPresent() && file.isPresent()) {
            throw new IllegalArgumentException("Set only one of " + setting(key) + " and " + setting(key) + "-file.");
        }
        try {
            return file.map(path -> new SecretFile(setting(key) + "-file", path).token())
                    .or(() -> given.map(String::strip));
        } catch (SecretFile.Unusable e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private Set<String> chosen(
            String key, Optional<List<String>> given, Set<String> known, UnaryOperator<String> spelling) {
        Set<String> values = given.map(
                        list -> list.stream().map(String::strip).map(spelling).collect(Collectors.toSet()))
                .orElse(known);
        if (!known.containsAll(values)) {
            throw new IllegalArgumentException("Set " + setting(key) + " to some of " + new TreeSet<>(known) + ", not "
                    + Sets.difference(values, known) + ".");
        }
        return values;
    }

    private String setting(String key) {
        return "bobbin.webhooks." + name + "." + key;
    }
}
