package dev.bobbin.engine;

import com.google.common.collect.Maps;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Outcome;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;

/** Takes an attempt with nothing to run through the same phases as any other. */
final class IdleEngine implements Engine<Work.Nothing>, Poller {
    @Override
    public String stage(Work.Nothing work, AttemptContext attempt) {
        return "";
    }

    @Override
    public void submit(Launch launch, AttemptContext attempt) {}

    @Override
    public Map<AttemptKey, RunStatus> poll(Map<AttemptKey, Launch> watched, Predicate<AttemptKey> hasEnded) {
        return Maps.toMap(watched.keySet(), attempt -> RunStatus.of(RunStatus.State.SUCCEEDED, ""));
    }

    @Override
    public Duration pollInterval() {
        return Duration.ZERO;
    }

    @Override
    public Conclusion conclude(Launch launch, RunStatus end, AttemptContext attempt) {
        return Conclusion.succeeded(Outcome.NONE);
    }

    @Override
    public Outcome stop(Launch launch, AttemptContext attempt) {
        return Outcome.NONE;
    }
}
