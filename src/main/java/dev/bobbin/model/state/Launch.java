package dev.bobbin.model.state;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A staged attempt: all that another replica needs to submit, follow, conclude and publish it.
 *
 * @param folder the attempt's private folder, as a URI
 * @param handle what its runner knows it by; reserved, but not yet submitted, when the launch is recorded
 * @param notes what the job type's plan wants to remember
 */
public record Launch(String folder, Runner runner, String handle, Map<String, String> notes) {
    /** The engine that has it. */
    public enum Runner {
        YARN,
        LOCAL,
        /** There is nothing to run. */
        NONE
    }

    /** The handle, where it is one that users can look up in YARN. */
    public @Nullable String applicationId() {
        return runner == Runner.YARN ? handle : null;
    }
}
