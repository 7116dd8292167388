package dev.bobbin.model.request;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import org.jspecify.annotations.Nullable;

/**
 * What made a job out of a template.
 *
 * @param takesTurns whether it waits for the earlier jobs of its name, and holds up the later ones
 * @param backfill the back-fill that waits for it
 * @param asked the spec of the {@link Action.Run} that started it, by which a repeat is known
 */
public record TemplateRun(
        JobId template,
        int version,
        Trigger trigger,
        boolean takesTurns,
        @Nullable JobId backfill,
        @Nullable JsonText asked) {

    /** What started it. Only a request chooses its own time and parameters. */
    public enum Trigger {
        SCHEDULE,
        BACKFILL,
        @JsonEnumDefaultValue
        REQUEST
    }
}
