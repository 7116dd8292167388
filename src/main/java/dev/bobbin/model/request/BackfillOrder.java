package dev.bobbin.model.request;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.bobbin.model.JobId;
import java.util.Locale;

/** A back-fill as it was asked for. Its range is read in the schedule's zone, which only the dispatcher knows. */
public record BackfillOrder(JobId template, String from, String to, Rerun rerun, int maxRunning, boolean dryRun) {
    /** Which of the times that have run already are run again. */
    public enum Rerun {
        NONE,
        FAILED,
        ALL;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
