package dev.bobbin.model.state;

import org.jspecify.annotations.Nullable;

/** Who ended a job by hand. Each is a {@link dev.bobbin.model.request.Origin#sender sender}, where that is known. */
public record Interventions(
        @Nullable String cancelledBy, @Nullable String abandonedBy) {}
