package dev.bobbin.engine;

import dev.bobbin.model.state.Account;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Launch;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Tells the status of all the runs of one {@link Launch.Runner}, whoever owns them. */
public interface Poller extends AutoCloseable {
    /** The status of every watched run. It also kills runs whose attempt has ended, and waits for none of them. */
    Map<AttemptKey, RunStatus> poll(Map<AttemptKey, Launch> watched, Predicate<AttemptKey> hasEnded) throws IOException;

    /** What a run that is over has used, with the applications that it started. Call it as the run's user. */
    default Optional<Account> accountOf(AttemptKey attempt, Launch launch, boolean hasChildren) throws IOException {
        return Optional.empty();
    }

    /** The shortest useful pause between two polls. */
    Duration pollInterval();

    /** Whether a poll costs a server something, so that a long run should be looked at less often. */
    default boolean isRemote() {
        return false;
    }

    /** Lets go of all runs: YARN's go on, local ones are stopped. */
    @Override
    default void close() {}
}
