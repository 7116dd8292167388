package dev.bobbin.model.request;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a job's MapReduce tasks run. */
public enum EngineKind {
    YARN,
    LOCAL;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
