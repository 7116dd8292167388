package dev.bobbin.model.state;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.Passwords;
import dev.bobbin.model.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run produced, whether or not it succeeded.
 *
 * @param details the job type's own result fields, such as {@code topWords}
 * @param children the applications that the job's own have started, in this attempt and earlier ones
 * @param log the end of what the job printed
 * @param logEnd how many bytes the job printed in all, or 0 if that is not known
 */
public record Outcome(
        @Nullable String outputPath,
        Map<String, Long> counters,
        List<String> warnings,
        Map<String, JsonNode> details,
        List<String> children,
        String log,
        long logEnd) {
    public static final Outcome NONE = ofCounters(Map.of());

    private static final int MAX_WARNINGS = 50;
    private static final int MAX_WARNING_LENGTH = 1_000;
    private static final int MAX_COUNTERS = 500;
    private static final int MAX_LOG = 32_000;
    private static final int MAX_CHILDREN = 2_000;

    public Outcome {
        List<String> kept = new ArrayList<>();
        int shown = warnings.size() > MAX_WARNINGS ? MAX_WARNINGS - 1 : warnings.size();
        warnings.subList(0, shown)
                .forEach(warning -> kept.add(Texts.cap(Passwords.masked(warning), MAX_WARNING_LENGTH)));
        if (shown < warnings.size()) {
            kept.add((warnings.size() - shown) + " more warnings are not shown.");
        }
        warnings = List.copyOf(kept);
        if (counters.size() > MAX_COUNTERS) {
            Map<String, Long> first = new TreeMap<>();
            // Hadoop's own, which have no group, are kept first.
            counters.entrySet().stream()
                    .sorted(Comparator.comparing(counter -> counter.getKey().contains(".")))
                    .limit(MAX_COUNTERS)
                    .forEach(counter -> first.put(counter.getKey(), counter.getValue()));
            counters = first;
        }
        children = children.stream().distinct().sorted().limit(MAX_CHILDREN).toList();
        log = Texts.cap(log, MAX_LOG);
    }

    public Outcome(
            @Nullable String outputPath,
            Map<String, Long> counters,
            List<String> warnings,
            Map<String, JsonNode> details) {
        this(outputPath, counters, warnings, details, List.of(), "", 0);
    }

    public static Outcome ofCounters(Map<String, Long> counters) {
        return new Outcome(null, counters, List.of(), Map.of());
    }

    /** With these besides the ones that it has. */
    public Outcome withChildren(Collection<String> more) {
        return new Outcome(
                outputPath,
                counters,
                warnings,
                details,
                Stream.concat(children.stream(), more.stream()).toList(),
                log,
                logEnd);
    }

    public Outcome withLog(String text, long end) {
        return new Outcome(outputPath, counters, warnings, details, children, text, end);
    }
}
