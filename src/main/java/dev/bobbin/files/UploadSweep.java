package dev.bobbin.files;

import dev.bobbin.ledger.LedgerReader;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import dev.bobbin.threads.Daemons;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jboss.logging.Logger;

/** Deletes the uploads whose lifetime is over, unless a job that has not ended names them. Every replica does so. */
@Singleton
final class UploadSweep {
    private static final Logger LOG = Logger.getLogger(UploadSweep.class);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
    /** A file that has been arriving for this long was left by a replica that died. */
    private static final Duration DRAFT_LIFETIME = Duration.ofDays(1);

    private static final Duration CATCH_UP_TIMEOUT = Duration.ofSeconds(10);

    private final UploadStore uploads;
    private final Duration lifetime;
    private final Tenants tenants;
    private final LedgerReader reader;
    private final LedgerView view;

    UploadSweep(UploadStore uploads, UploadSettings settings, Tenants tenants, LedgerReader reader, LedgerView view) {
        this.uploads = uploads;
        this.lifetime = settings.lifetime();
        this.tenants = tenants;
        this.reader = reader;
        this.view = view;
    }

    void start(@Observes StartupEvent event) {
        long pause = Math.max(SHORTEST_PAUSE.toMillis(), Math.min(lifetime.toMillis() / 10, LONGEST_PAUSE.toMillis()));
        for (Tenant tenant : tenants.all()) {
            // A thread each, because a user's file system can hang.
            var unused = Daemons.scheduler("uploads-" + tenant.name(), 1)
                    .scheduleWithFixedDelay(() -> sweep(tenant), pause, pause, TimeUnit.MILLISECONDS);
        }
    }

    private void sweep(Tenant tenant) {
        try {
            List<Path> expired = uploads.asUserOf(tenant, () -> expiredFiles(tenant));
            if (expired.isEmpty() || !reader.catchUp(CATCH_UP_TIMEOUT)) {
                return;
            }
            Set<String> inUse = idsInUse(tenant);
            uploads.asUserOf(tenant, () -> {
                FileSystem fs = uploads.fileSystemOf(tenant);
                for (Path file : expired) {
                    // It may have been uploaded again since it was listed.
                    if (!inUse.contains(file.getParent().getName()) && hasExpired(fs.getFileStatus(file))) {
                        fs.delete(file.getParent(), true);
                    }
                }
                return expired;
            });
        } catch (FileNotFoundException e) {
            // Another replica is sweeping.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException | RuntimeException e) {
            LOG.warnf("Could not delete the expired uploads of %s, and will try again: %s", tenant.name(), e);
        }
    }

    private List<Path> expiredFiles(Tenant tenant) throws IOException {
        return uploads.filesOf(tenant).stream()
                .filter(this::hasExpired)
                .map(FileStatus::getPath)
                .toList();
    }

    private boolean hasExpired(FileStatus file) {
        boolean draft = file.getPath().getParent().getName().startsWith(UploadStore.DRAFT);
        return Instant.ofEpochMilli(file.getModificationTime())
                .plus(draft ? DRAFT_LIFETIME : lifetime)
                .isBefore(Instant.now());
    }

    private Set<String> idsInUse(Tenant tenant) {
        return view.jobs().active().stream()
                .filter(job -> job.id().tenant().equals(tenant.name()))
                .flatMap(job -> UploadStore.ID
                        .matcher(job.request().spec().tree().toString())
                        .results())
                .map(MatchResult::group)
                .collect(Collectors.toSet());
    }
}
