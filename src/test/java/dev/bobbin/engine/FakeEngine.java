package dev.bobbin.engine;

import static org.awaitility.Awaitility.await;

import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Its runs do what a test says. */
public final class FakeEngine implements Engine<Work.MapReduce>, Poller {
    public final Map<AttemptKey, RunStatus> statuses = new ConcurrentHashMap<>();
    public final AtomicInteger polls = new AtomicInteger();
    public volatile IOException pollFault;
    public volatile IOException stopFault;

    @Override
    public String stage(Work.MapReduce work, AttemptContext attempt) {
        return "handle";
    }

    @Override
    public void submit(Launch launch, AttemptContext attempt) {}

    @Override
    public Conclusion conclude(Launch launch, RunStatus end, AttemptContext attempt) {
        return Conclusion.succeeded(Outcome.NONE);
    }

    @Override
    public Outcome stop(Launch launch, AttemptContext attempt) throws IOException {
        throwIfSet(stopFault);
        return Outcome.NONE;
    }

    @Override
    public Map<AttemptKey, RunStatus> poll(Map<AttemptKey, Launch> watched, Predicate<AttemptKey> hasEnded)
            throws IOException {
        polls.incrementAndGet();
        throwIfSet(pollFault);
        Map<AttemptKey, RunStatus> seen = new HashMap<>();
        watched.keySet().forEach(key -> seen.put(key, statuses.getOrDefault(key, running(0))));
        return seen;
    }

    @Override
    public Duration pollInterval() {
        return Duration.ofMillis(1);
    }

    public static RunStatus running(double progress) {
        return new RunStatus(RunStatus.State.RUNNING, progress, null, "", "", List.of());
    }

    /** Returns when whatever was set before the call has been seen and reported. */
    public void awaitPolls() {
        int before = polls.get();
        await().pollInterval(Duration.ofMillis(5)).until(() -> polls.get() > before + 2);
    }

    private static void throwIfSet(IOException fault) throws IOException {
        if (fault != null) {
            throw fault;
        }
    }
}
