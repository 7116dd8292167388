package dev.bobbin.model.state;

import dev.bobbin.model.JobError;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Something that happened to an attempt outside the ledger. It may arrive late, or twice. */
public sealed interface Observation {
    AttemptKey attempt();

    record Staged(AttemptKey attempt, Launch launch) implements Observation {}

    record Submitted(AttemptKey attempt) implements Observation {}

    record Progressed(
            AttemptKey attempt, double progress, @Nullable String trackingUrl, Outcome soFar) implements Observation {}

    /** The work of a phase is waiting out an outage. */
    record Held(AttemptKey attempt, Attempt.Phase phase, String reason) implements Observation {}

    /** The engine says that the run has succeeded. Its outcome has yet to be read. */
    record RunSucceeded(AttemptKey attempt) implements Observation {}

    /** The attempt's work ended in the given phase. Success in SUBMITTING or RUNNING leads on to PUBLISHING. */
    record Concluded(AttemptKey attempt, Attempt.Phase phase, Conclusion conclusion) implements Observation {}

    /** Nothing of the attempt runs any more, or can start. */
    record Stopped(AttemptKey attempt, List<String> children, String log, long logEnd) implements Observation {}

    /** The end of a run on YARN, which is {@link Concluded} or {@link Stopped}, with YARN's account of it. */
    record Accounted(Observation end, Account account) implements Observation {
        @Override
        public AttemptKey attempt() {
            return end.attempt();
        }
    }
    /**
     * A look for the data that a PENDING job waits for.
     *
     * @param found the paths that exist now
     * @param trouble why another could not be looked for, in words that follow "waiting for"
     * @param failure why the wait is over all the same
     */
    record Looked(
            AttemptKey attempt,
            Set<String> found,
            @Nullable String trouble,
            @Nullable JobError failure) implements Observation {}
}
