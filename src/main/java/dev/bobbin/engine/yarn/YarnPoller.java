package dev.bobbin.engine.yarn;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.bobbin.engine.Diagnosis;
import dev.bobbin.engine.Poller;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.model.state.Account;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Launch;
import dev.bobbin.threads.Daemons;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.jboss.logging.Logger;

/** Sees all of an installation's applications with one call, and one more for each that has just finished. */
public final class YarnPoller implements Poller {
    private static final Logger LOG = Logger.getLogger(YarnPoller.class);

    private final TaggedApplications applications;
    private final Duration pollInterval;
    // A kill returns only when the application is over, and the next poll must not wait for that.
    private final ExecutorService killers = Executors.newCachedThreadPool(Daemons.named("orphans"));
    private final Set<String> beingKilled = ConcurrentHashMap.newKeySet();

    public YarnPoller(TaggedApplications applications, Duration pollInterval) {
        this.applications = applications;
        this.pollInterval = pollInterval;
    }

    @Override
    public Map<AttemptKey, RunStatus> poll(Map<AttemptKey, Launch> watched, Predicate<AttemptKey> hasEnded)
            throws IOException {
        ListMultimap<AttemptKey, ApplicationReport> active = ArrayListMultimap.create();
        for (ApplicationReport report : applications.active()) {
            Optional<AttemptKey> attempt = applications.attemptOf(report);
            attempt.ifPresent(key -> active.put(key, report));
            if (isRunning(report) && attempt.filter(hasEnded).isPresent()) {
                killOrphan(idOf(report));
            }
        }
        Map<AttemptKey, RunStatus> statuses = new HashMap<>();
        for (Map.Entry<AttemptKey, Launch> run : watched.entrySet()) {
            statuses.put(run.getKey(), status(run.getValue().handle(), active.get(run.getKey())));
        }
        return statuses;
    }

    /** Asking by tag makes the ResourceManager go through all the applications that it remembers. */
    @Override
    public Optional<Account> accountOf(AttemptKey attempt, Launch launch, boolean hasChildren) throws IOException {
        try {
            List<ApplicationReport> reports = hasChildren
                    ? applications.allOf(attempt)
                    : applications.report(launch.handle()).stream().toList();
            return Optional.of(Accounts.of(launch.handle(), reports, applications::pageOf));
        } catch (IOException e) {
            if (Diagnosis.isOutage(e)) {
                throw e;
            }
            LOG.warnf("YARN does not tell what %s has used: %s", launch.handle(), e);
            return Optional.empty();
        }
    }

    @Override
    public Duration pollInterval() {
        return pollInterval;
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public void close() {
        killers.shutdownNow();
    }

    private RunStatus status(String id, List<ApplicationReport> tagged) throws IOException {
        Optional<ApplicationReport> own =
                tagged.stream().filter(report -> idOf(report).equals(id)).findFirst();
        try {
            own = own.isPresent() ? own : applications.report(id);
        } catch (IOException e) {
            if (Diagnosis.isOutage(e)) {
                throw e;
            }
            // A refusal to tell of one application must not hide all the others.
            return RunStatus.waiting(Diagnosis.waitingFor("reading the status of " + id, e));
        }
        return own.map(report -> RunStatus.of(report)
                        .withRunningChildren(tagged.stream()
                                .filter(other -> !idOf(other).equals(id)
                                        && isRunning(other)
                                        && other.getUser().equals(report.getUser()))
                                .toList()))
                .orElse(RunStatus.UNKNOWN);
    }

    private void killOrphan(String id) {
        if (beingKilled.add(id)) {
            killers.execute(() -> {
                try {
                    applications.kill(id);
                } catch (IOException | RuntimeException e) {
                    LOG.debugf(e, "Could not kill %s", id);
                } finally {
                    beingKilled.remove(id);
                }
            });
        }
    }

    private static String idOf(ApplicationReport report) {
        return report.getApplicationId().toString();
    }

    private static boolean isRunning(ApplicationReport report) {
        return report.getFinalApplicationStatus() == FinalApplicationStatus.UNDEFINED;
    }
}
