package dev.bobbin.engine;

import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Launch;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;

/**
 * Runs Hadoop jobs. Staging and submitting are apart so that the ledger can record the launch in between. Any call may
 * be repeated, by this replica or by its successor, and a launch still runs at most once.
 */
public interface Engine extends AutoCloseable {
    /** The configuration that a job starts from, with the request's {@code conf} and queue. */
    Configuration newConfiguration(AttemptContext attempt) throws IOException;

    /**
     * Prepares all that {@link #submit} needs, and starts nothing.
     *
     * @return the id that the application will have, where the engine has such ids
     */
    Optional<String> stage(Job job, Plan.Run plan, AttemptContext attempt) throws IOException;

    /** Starts the run unless it has been started, or no longer can be: {@link #poll} then tells which. */
    void submit(Launch launch) throws IOException;

    /** The status of every watched run. It also kills runs whose attempt has ended. */
    Map<AttemptKey, RunStatus> poll(Map<AttemptKey, Launch> watched, Predicate<AttemptKey> hasEnded) throws IOException;

    /** Hadoop's counters for a run that is over, and its failure if it had one. */
    Conclusion conclude(Launch launch, RunStatus end, AttemptContext attempt) throws IOException;

    /** Returns once the run and all that it has started are over, and cannot start any more. */
    void stop(AttemptKey attempt, Launch launch) throws IOException;

    /** The applications that a run has started. */
    default Set<String> children(AttemptKey attempt, Launch launch) throws IOException {
        return Set.of();
    }

    /** A run's own conclusion, with the counters and the failures of the applications that it has started. */
    default Conclusion withChildren(Conclusion own, Launch launch, AttemptContext attempt) throws IOException {
        return own;
    }

    /** The shortest useful pause between two polls. */
    Duration pollInterval();

    /** Lets go of all runs: YARN's go on, local ones are stopped. */
    @Override
    void close();
}
