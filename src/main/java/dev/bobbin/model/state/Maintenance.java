package dev.bobbin.model.state;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Whether dispatch is paused, as users see it and as the ledger stores it.
 *
 * @param by who paused or resumed it last
 * @param since when that was
 */
public record Maintenance(
        boolean paused,
        @Nullable String by,
        @Nullable Instant since,
        @Nullable String reason) {
    /** The name of its one record. */
    public static final String RECORD = "dispatch";

    public static final Maintenance NEVER = new Maintenance(false, null, null, null);
}
