package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.job.JobException;
import dev.bobbin.job.RawRequest;
import java.util.regex.Pattern;

/** Keeps a password that somebody wrote into a URI out of results, logs and job files. */
final class UriPasswords {
    /** An S3 secret can hold slashes, so only a port tells a path with an {@code @} from a password. */
    private static final Pattern USER_INFO =
            Pattern.compile("(?<=://)[^/\\s\"@:\\[]{0,200}+:(?!\\d*+/)[^\\s\"@]{1,200}+(?=@)");

    private UriPasswords() {}

    static void refuseAny(JsonNode value) {
        if (value.isTextual()
                && value.textValue().indexOf('@') >= 0
                && USER_INFO.matcher(value.textValue()).find()) {
            throw JobException.invalid("The request has a URI with a password in it. Remove the part before the '@';"
                    + " credentials belong in the operator's settings.");
        }
        value.forEach(UriPasswords::refuseAny);
    }

    static RawRequest masked(RawRequest raw) {
        byte[] value = raw.value();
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
