package dev.bobbin.dispatch;

import dev.bobbin.ledger.LedgerView;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.result.WaitSummary;
import dev.bobbin.model.state.JobState;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jboss.logging.Logger;

/** Says in the log what a PENDING job waits for, once it has waited a while, and again when that changes. */
@Singleton
final class WaitLog {
    private static final Logger LOG = Logger.getLogger(WaitLog.class);
    private static final Duration WORTH_A_LINE = Duration.ofSeconds(5);
    private static final int MAX_LINES_FOR_A_TENANT = 10;

    private final LedgerView view;
    private Map<Long, List<String>> told = Map.of();

    WaitLog(LedgerView view) {
        this.view = view;
    }

    /** It names each tenant's oldest few, so that a backlog of thousands does not fill the log. */
    synchronized void write(Instant now) {
        Map<Long, List<String>> current = new HashMap<>();
        Map<String, Integer> waiting = new TreeMap<>();
        Set<String> withNews = new HashSet<>();
        for (JobState job : view.jobs().active()) {
            if (job.status() == JobStatus.PENDING
                    && job.submission().time().plus(WORTH_A_LINE).isBefore(now)
                    && waiting.merge(job.id().tenant(), 1, Integer::sum) <= MAX_LINES_FOR_A_TENANT) {
                List<String> waits = WaitSummary.textsOf(view.jobs().occupancy().waitsOf(job));
                current.put(job.sequence(), waits);
                if (!waits.equals(told.get(job.sequence()))) {
                    JobLines.waits(job, Texts.cap(String.join(", ", waits), 500));
                    withNews.add(job.id().tenant());
                }
            }
        }
        waiting.forEach((tenant, jobs) -> {
            if (jobs > MAX_LINES_FOR_A_TENANT && withNews.contains(tenant)) {
                LOG.infof("Tenant %s has %d more jobs that wait.", tenant, jobs - MAX_LINES_FOR_A_TENANT);
            }
        });
        told = current;
    }
}
