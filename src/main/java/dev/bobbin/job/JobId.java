package dev.bobbin.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.hash.Hashing;
import java.util.regex.Pattern;

/** A job's name: the caller's {@code requestId}, or one that Bobbin generated. Letter case matters. */
public record JobId(@JsonValue String value) implements Comparable<JobId> {
    public static final String DEFAULT_TENANT = "default";
    private static final Pattern FORM = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,79}");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public JobId {
        if (!isValid(value)) {
            throw JobException.invalid(Texts.quote(value) + " is not a valid id. Use 1 to 80 ASCII letters, digits,"
                    + " '.', '_' or '-', starting with a letter or a digit.");
        }
    }

    public static boolean isValid(String text) {
        return FORM.matcher(text).matches();
    }

    /** The same seed always gives the same id, so that a redelivered record names the same job. */
    public static JobId generated(String prefix, String seed) {
        String hash = Hashing.sha256().hashString(seed, UTF_8).toString();
        return new JobId(prefix + "-" + hash.substring(0, 24));
    }

    public String tenant() {
        int tilde = value.indexOf('~');
        return tilde < 0 ? DEFAULT_TENANT : value.substring(0, tilde);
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
