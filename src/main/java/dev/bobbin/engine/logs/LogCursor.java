package dev.bobbin.engine.logs;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.bobbin.model.JobException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How far a reader has come in a job's output: an attempt, and an offset in each of that attempt's streams. */
public record LogCursor(int attempt, List<Long> offsets) {
    public static final LogCursor START = new LogCursor(1, List.of());

    private static final Pattern FORM = Pattern.compile("[1-9]\\d{0,3}(-\\d{1,18}){0,8}");

    public static LogCursor parse(String text) {
        if (!FORM.matcher(text).matches()) {
            throw JobException.invalid(
                    "'cursor' must be the cursor of an earlier answer. Leave it out to start again.");
        }
        List<Long> numbers = Stream.of(text.split("-", -1)).map(Long::valueOf).toList();
        return new LogCursor(numbers.get(0).intValue(), numbers.subList(1, numbers.size()));
    }

    public long offsetOf(int stream) {
        return stream < offsets.size() ? offsets.get(stream) : 0;
    }

    @JsonValue
    @Override
    public String toString() {
        return attempt + offsets.stream().map(offset -> "-" + offset).collect(Collectors.joining());
    }
}
