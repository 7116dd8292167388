package dev.bobbin.engine;

import com.google.common.collect.Maps;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Outcome;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;

/** Ends the YARN jobs that the ledger still holds when the service has been started without its cluster. */
final class AbsentYarn<W extends Work> implements Engine<W>, Poller {
    @Override
    public String stage(W work, AttemptContext attempt) {
        throw Cluster.yarnIsGone();
    }

    @Override
    public void submit(Launch launch, AttemptContext attempt) {
        throw Cluster.yarnIsGone();
    }

    @Override
    public Map<AttemptKey, RunStatus> poll(Map<AttemptKey, Launch> watched, Predicate<AttemptKey> hasEnded) {
        return Maps.toMap(watched.keySet(), attempt -> RunStatus.UNKNOWN);
    }

    @Override
    public Duration pollInterval() {
        return Duration.ZERO;
    }

    @Override
    public Conclusion conclude(Launch launch, RunStatus end, AttemptContext attempt) {
        throw Cluster.yarnIsGone();
    }

    @Override
    public Outcome stop(Launch launch, AttemptContext attempt) {
        return Outcome.NONE;
    }
}
