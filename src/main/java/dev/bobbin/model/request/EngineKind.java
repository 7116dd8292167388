package dev.bobbin.model.request;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a job's MapReduce tasks run. */
public enum EngineKind {
    YARN,
    LOCAL,
    /** Only in a request: each attempt takes the local engine if that can do it, and else YARN. */
    AUTO;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
