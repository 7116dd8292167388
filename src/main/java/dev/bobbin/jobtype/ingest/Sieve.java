package dev.bobbin.jobtype.ingest;

import dev.bobbin.model.state.JobState;
import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Fault;
import dev.bobbin.tasks.protocol.IngestFile.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Sorts out listed files by their times and markers. It reads the server's clock only if a file depends on it. */
final class Sieve {
    private static final Duration LONGEST_WATCH = Duration.ofHours(1);

    private final IngestSpec spec;
    private final JobState job;
    private final ServerSettings.Server server;
    private final ClockProbe probe;
    private final Markers markers;
    private final Consumer<String> warnings;
    private final Duration minAge;
    private @Nullable ServerClock clock;

    Sieve(
            IngestSpec spec,
            JobState job,
            ServerSettings.Server server,
            ClockProbe probe,
            Markers markers,
            Consumer<String> warnings) {
        this.spec = spec;
        this.job = job;
        this.server = server;
        this.probe = probe;
        this.markers = markers;
        this.warnings = warnings;
        this.minAge = spec.minAgeOf(job.request().asSent().tree());
    }

    void dropOutside(TimeWindow window, List<IngestFile> files) throws InterruptedException {
        if (window.takesAll() || files.isEmpty()) {
            return;
        }
        ServerClock known = clock();
        if (known instanceof ServerClock.Unknown) {
            warnings.accept("The server's clock could not be read, so modifiedSince and modifiedBefore take its times"
                    + " for UTC, as the protocol says they are. " + remedy());
        }
        files.removeIf(file -> {
            boolean outside = file.fault() == Fault.NONE
                    && file.time() != RemoteEntry.UNKNOWN_TIME
                    && !window.contains(known.instantOf(file.time()));
            if (outside) {
                markers.keepFor(file.name());
            }
            return outside;
        });
        changePending(
                files,
                file -> file.time() == RemoteEntry.UNKNOWN_TIME
                        ? file.failed(
                                Fault.PERMANENT,
                                "The server does not give its time. Leave out modifiedSince and modifiedBefore.")
                        : file);
    }

    void holdBackUnfinished(List<IngestFile> files) throws InterruptedException {
        changePending(files, markers::check);
        if (minAge.isZero() || files.stream().noneMatch(file -> file.outcome() == Outcome.PENDING)) {
            return;
        }
        Duration longest =
                Collections.min(List.of(LONGEST_WATCH, job.request().timeout().dividedBy(2)));
        changePending(files, new MinAge(minAge, clock(), Instant.now(), longest, remedy())::check);
        long watched = files.stream().filter(file -> file.watchMillis() > 0).count();
        if (watched > 0 && clock() instanceof ServerClock.Unknown) {
            warnings.accept("The server's clock could not be read, so the job watched " + Report.files(watched)
                    + " for up to minAge before reading. " + remedy());
        }
    }

    private static void changePending(List<IngestFile> files, UnaryOperator<IngestFile> change) {
        files.replaceAll(file -> file.outcome() == Outcome.PENDING ? change.apply(file) : file);
    }

    private ServerClock clock() throws InterruptedException {
        if (clock == null) {
            clock = readClock();
        }
        return clock;
    }

    private ServerClock readClock() throws InterruptedException {
        // SFTP's times have no zone.
        boolean isSftp = server.url().strip().regionMatches(true, 0, "sftp:", 0, "sftp:".length());
        Optional<ZoneId> zone = server.timeZone().map(given -> isSftp ? ZoneOffset.UTC : given);
        if (zone.isPresent()) {
            return new ServerClock.Trusted(zone.get(), Instant.now());
        }
        if (spec.isDryRun()) {
            warnings.accept("A dry run writes nothing, so it does not read the server's clock. It takes the server's"
                    + " times for UTC, and the real run may choose other files.");
            return new ServerClock.Trusted(ZoneOffset.UTC, Instant.now());
        }
        OptionalLong reading = server.clockProbe() ? probe.read() : OptionalLong.empty();
        return reading.isPresent()
                ? ServerClock.Measured.of(reading.getAsLong(), Instant.now(), minAge)
                : new ServerClock.Unknown(probe.lastChangeOfFolder(), Instant.now());
    }

    private String remedy() {
        return "If the server's clock is right, the operator can say so with bobbin.servers." + spec.server()
                + ".time-zone.";
    }
}
