package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.job.JobException;
import dev.bobbin.job.Json;
import dev.bobbin.job.RawRequest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps a password that somebody wrote into a URI out of results, logs and job files. */
final class UriPasswords {
    /** An S3 secret can hold slashes, so only a port tells a path with an {@code @} from a password. */
    private static final Pattern USER_INFO =
            Pattern.compile("(?<=://)[^/\\s\"@:\\[]{0,200}+:(?!\\d*+/)[^\\s\"@]{1,200}+(?=@)");

    private UriPasswords() {}

    static void refuseAny(JsonNode value) {
        if (holdsAny(value)) {
            throw JobException.invalid("The request has a URI with a password in it. Remove the part before the '@';"
                    + " credentials belong in the operator's settings.");
        }
    }

    private static boolean holdsAny(JsonNode value) {
        String text = value.isTextual() ? value.textValue() : "";
        boolean found = text.indexOf('@') >= 0 && USER_INFO.matcher(text).find();
        for (JsonNode part : value) {
            found |= holdsAny(part);
        }
        return found;
    }

    /** One that could be parsed is written again, since escapes or UTF-16 can hide a URI in its bytes. */
    static RawRequest masked(RawRequest raw, @Nullable JsonNode parsed) {
        byte[] value = parsed != null && holdsAny(parsed) ? Json.write(parsed) : raw.value();
        return value == null
                ? raw
                : new RawRequest(
                        raw.key(),
                        USER_INFO
                                .matcher(new String(value, ISO_8859_1))
                                .replaceAll("***")
                                .getBytes(ISO_8859_1),
                        raw.headers(),
                        raw.truncated());
    }
}
