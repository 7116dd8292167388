package dev.bobbin.dispatch;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.engine.Engines;
import dev.bobbin.engine.logs.LogCursor;
import dev.bobbin.engine.logs.LogPage;
import dev.bobbin.engine.logs.LogSource;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.tenant.ConfSettings;
import dev.bobbin.tenant.Tenants;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Reads what a job prints, through the engine that runs it. It needs only the ledger, so any replica can. */
@Singleton
public final class LiveLogs {
    private static final Logger LOG = Logger.getLogger(LiveLogs.class);

    private final Users users;
    private final Tenants tenants;
    private final Function<String, Steps> newSteps;
    private final Map<String, Steps> stepsByInstallation = new ConcurrentHashMap<>();

    LiveLogs(
            JobTypes types,
            Engines engines,
            Hadoop hadoop,
            LedgerView view,
            Tenants tenants,
            ConfSettings conf,
            Users users) {
        this.users = users;
        this.tenants = tenants;
        this.newSteps = installation -> new Steps(
                types,
                engines.openToRead(installation),
                new Workspace(hadoop, installation, tenants, users, List.of()),
                view.jobs(),
                tenants,
                conf,
                users);
    }

    /** The place that lies at most {@code bytes} before the end of the latest attempt's output. */
    public LogCursor nearTheEnd(JobState job, long bytes) throws IOException {
        if (job.attempts().isEmpty()) {
            return LogCursor.START;
        }
        long length = asOwnerOf(job, () -> outputOf(job, job.attempt()).length());
        return new LogCursor(job.attempts().size(), Math.max(0, length - bytes));
    }

    public LogPage read(JobState job, LogCursor from) throws IOException {
        if (from.attempt() > job.attempts().size()) {
            return LogPage.empty(from, job.status().isFinal());
        }
        Attempt attempt = job.attempts().get(from.attempt() - 1);
        if (attempt.phase() != Attempt.Phase.ENDED) {
            return asOwnerOf(job, () -> LogPage.read(outputOf(job, attempt), from, true))
                    .orElse(LogPage.empty(from, false));
        }
        boolean isLast = from.attempt() == job.attempts().size();
        LogPage page = whatIsLeft(job, attempt, from).orElseGet(() -> {
            boolean readNothing = from.offset() == 0;
            return new LogPage(
                    from.attempt(), isLast && readNothing ? job.outcome().log() : "", 0, from, false, false);
        });
        return page.more()
                ? page
                : page.closingItsAttempt(isLast && job.status().isFinal());
    }

    /** A node that is gone for good must not keep a reader from the job's end. */
    private Optional<LogPage> whatIsLeft(JobState job, Attempt ended, LogCursor from) {
        try {
            return asOwnerOf(job, () -> LogPage.read(outputOf(job, ended), from, false));
        } catch (IOException e) {
            LOG.debugf(e, "The output of job %s cannot be read", job.id());
            return Optional.empty();
        }
    }

    private LogSource outputOf(JobState job, Attempt attempt) throws IOException {
        Launch launch = attempt.launch();
        return launch == null
                ? LogSource.NONE
                : stepsByInstallation
                        .computeIfAbsent(Workspace.installationOf(launch), newSteps)
                        .output(job.asOf(attempt));
    }

    private <T> T asOwnerOf(JobState job, FileFaults.Calls<T> calls) throws IOException {
        return users.as(tenants.named(job.id().tenant()).runAs(), calls);
    }
}
