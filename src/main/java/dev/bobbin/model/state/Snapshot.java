package dev.bobbin.model.state;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * All that deciding resumes from after a takeover, besides the {@link Archive}.
 *
 * @param records those of every {@link RecordKind}, by their keys
 */
public record Snapshot(List<JobState> active, Map<String, Object> records, long nextSequence) {
    /** By name. */
    public <V> Map<String, V> all(RecordKind<V> kind) {
        String start = kind.keyOf("");
        Map<String, V> found = new TreeMap<>();
        records.forEach((key, value) -> {
            if (key.startsWith(start)) {
                found.put(key.substring(start.length()), kind.type().cast(value));
            }
        });
        return found;
    }
}
