package dev.bobbin.model.request;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a request can be found by. */
public record Naming(@Nullable String name, Map<String, String> labels) {
    public static final Naming NONE = new Naming(null, Map.of());

    public static Naming of(JobRequest request) {
        return new Naming(request.name(), request.labels());
    }
}
