package dev.bobbin.job;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A staged attempt: all that another replica needs to submit, follow, conclude and publish it.
 *
 * @param folder the attempt's private folder, as a URI
 * @param applicationId reserved but not yet submitted when the launch is recorded; none on the local engine
 * @param notes what the job type's plan wants to remember
 * @param idle whether there is nothing for an engine to run
 */
public record Launch(String folder, @Nullable String applicationId, Map<String, String> notes, boolean idle) {
    public Launch(String folder, @Nullable String applicationId, Map<String, String> notes) {
        this(folder, applicationId, notes, false);
    }
}
