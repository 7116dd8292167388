package dev.bobbin.job;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run produced, whether or not it succeeded.
 *
 * @param details the job type's own result fields, such as {@code topWords}; at most 256 KB as JSON
 */
public record Outcome(
        @Nullable String outputPath, Map<String, Long> counters, List<String> warnings, Map<String, JsonNode> details) {
    public static final Outcome NONE = new Outcome(null, Map.of(), List.of(), Map.of());

    private static final int MAX_WARNINGS = 50;
    private static final int MAX_WARNING_LENGTH = 1_000;

    public Outcome {
        List<String> kept = new ArrayList<>();
        int shown = warnings.size() > MAX_WARNINGS ? MAX_WARNINGS - 1 : warnings.size();
        warnings.subList(0, shown).forEach(warning -> kept.add(Texts.cap(warning, MAX_WARNING_LENGTH)));
        if (shown < warnings.size()) {
            kept.add((warnings.size() - shown) + " more warnings are not shown.");
        }
        warnings = List.copyOf(kept);
    }

    public static Outcome ofCounters(Map<String, Long> counters) {
        return new Outcome(null, counters, List.of(), Map.of());
    }
}
