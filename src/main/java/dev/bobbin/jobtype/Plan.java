package dev.bobbin.jobtype;

import dev.bobbin.model.state.Conclusion;
import java.util.Map;

/** What a job type made of a request. */
public sealed interface Plan {
    /**
     * An engine does the work, and then the type concludes and publishes.
     *
     * @param notes a few short strings, kept in the ledger and handed back in {@link AttemptContext#notes()}
     */
    record Run(Work work, Map<String, String> notes) implements Plan {}

    /** Planning has settled the attempt: there is nothing to run, and nothing to publish. */
    record Done(Conclusion conclusion) implements Plan {}
}
