package dev.bobbin.engine.logs;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.bobbin.model.JobException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How far a reader has come in a job's output: an attempt, and an offset in what that attempt has printed. */
public record LogCursor(int attempt, long offset) {
    public static final LogCursor START = new LogCursor(1, 0);

    private static final Pattern FORM = Pattern.compile("([1-9]\\d{0,3})(?:-(\\d{1,18}))?");

    public static LogCursor parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw JobException.invalid(
                    "'cursor' must be the cursor of an earlier answer. Leave it out to start again.");
        }
        return new LogCursor(
                Integer.parseInt(parts.group(1)), parts.group(2) == null ? 0 : Long.parseLong(parts.group(2)));
    }

    @JsonValue
    @Override
    public String toString() {
        return offset == 0 ? String.valueOf(attempt) : attempt + "-" + offset;
    }
}
