package dev.bobbin.engine;

import dev.bobbin.engine.logs.LogSource;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Outcome;
import java.io.IOException;

/**
 * Runs one kind of work. Staging and submitting are apart so that the ledger can record the launch in between. Any call
 * may be repeated, by this replica or by its successor, and a launch still runs at most once.
 */
public interface Engine<W extends Work> {
    /**
     * Prepares all that {@link #submit} needs, and starts nothing.
     *
     * @return the handle for {@link Launch#handle()}, which only this engine reads
     */
    String stage(W work, AttemptContext attempt) throws IOException;

    /** Starts the run unless it has been started, or no longer can be: the next poll then tells which. */
    void submit(Launch launch, AttemptContext attempt) throws IOException;

    /** What a run that is over has produced, and its failure if it had one. */
    Conclusion conclude(Launch launch, RunStatus end, AttemptContext attempt) throws IOException;

    /** What it means for the attempt that its run is over and could not be concluded. */
    default Failure unconcluded(Failure cause) {
        return cause;
    }

    /** Returns what the run had produced so far, once it and all that it has started are over and cannot start again. */
    Outcome stop(Launch launch, AttemptContext attempt) throws IOException;

    /**
     * What a run prints. Any replica calls this, during the run and after it, and it calls no server itself. Once the
     * stream is gone, users get {@link Outcome#log()}.
     */
    default LogSource output(Launch launch, AttemptContext attempt) {
        return LogSource.NONE;
    }
}
