package dev.bobbin.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.hash.Hashing;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A job's name: the caller's {@code requestId}, or one that Bobbin generated, after {@code TENANT~} unless the tenant is
 * the default one. Letter case matters.
 */
public record JobId(@JsonValue String value) implements Comparable<JobId> {
    public static final String DEFAULT_TENANT = "default";
    private static final Pattern TENANT = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,39}");
    private static final Pattern FORM = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,79}");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public JobId {
        if (!isValid(value)) {
            throw JobException.invalid(Texts.quote(value) + " is not a valid id. Use 1 to 80 ASCII letters, digits,"
                    + " '.', '_' or '-', starting with a letter or a digit.");
        }
    }

    public static boolean isValid(String text) {
        return isName(text.substring(
                tenantNamedBy(text).map(tenant -> tenant.length() + 1).orElse(0)));
    }

    /** Whether it has the form of an id without a tenant. */
    public static boolean isName(String text) {
        return FORM.matcher(text).matches();
    }

    public static boolean isTenantName(String text) {
        return TENANT.matcher(text).matches() && !text.equals(DEFAULT_TENANT);
    }

    public static Optional<String> tenantNamedBy(String text) {
        int tilde = text.indexOf('~');
        return tilde < 0
                ? Optional.empty()
                : Optional.of(text.substring(0, tilde)).filter(JobId::isTenantName);
    }

    /** The same seed always gives the same id, so that a redelivered record names the same job. */
    public static JobId generated(String prefix, String seed) {
        String hash = Hashing.sha256().hashString(seed, UTF_8).toString();
        return new JobId(prefix + "-" + hash.substring(0, 24));
    }

    public String tenant() {
        return tenantIn(value);
    }

    /** For the value of a valid id. */
    public static String tenantIn(String id) {
        int tilde = id.indexOf('~');
        return tilde < 0 ? DEFAULT_TENANT : id.substring(0, tilde);
    }

    /** Without its tenant. */
    public String name() {
        return value.substring(value.indexOf('~') + 1);
    }

    /** The start of its name, for an id that adds a suffix. */
    public String stem(int maxLength) {
        return name().substring(0, Math.min(name().length(), maxLength));
    }

    /** The job that this id means to a tenant, which may write its own name first but never another's. */
    public JobId within(String owner) {
        if (tenant().equals(owner)) {
            return this;
        }
        if (!tenant().equals(DEFAULT_TENANT)) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    Texts.quote(value) + " names another tenant. Use the id of one of your own jobs.");
        }
        return new JobId(owner + "~" + value);
    }

    @Override
    public int compareTo(JobId other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}
