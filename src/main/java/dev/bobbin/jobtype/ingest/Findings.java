package dev.bobbin.jobtype.ingest;

import dev.bobbin.tasks.ingest.Handover;
import dev.bobbin.tasks.ingest.mirror.CopyIds;
import dev.bobbin.tasks.ingest.mirror.Receipt;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Fault;
import dev.bobbin.tasks.protocol.IngestFile.Outcome;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/** What the planner and the tasks of one attempt found, read as a stream. */
final class Findings {
    private record Version(String name, long size, long time) {
        static Version of(IngestFile file) {
            return new Version(file.name(), file.size(), file.time());
        }
    }

    private final Handover handover;
    private final int tasks;
    private final CopyIds copied;
    private boolean hasFault;

    Findings(Handover handover, int tasks) throws IOException {
        this.handover = handover;
        this.tasks = tasks;
        LongStream.Builder ids = LongStream.builder();
        forEach(file -> {
            hasFault |= file.fault() != Fault.NONE || file.outcome() == Outcome.PENDING;
            if (file.outcome() == Outcome.COPIED) {
                file.copy().ifPresent(copy -> ids.add(copy.id()));
            }
        });
        this.copied = new CopyIds(ids.build());
    }

    /** The copies that the tasks report. */
    CopyIds copied() {
        return copied;
    }

    boolean hasFault() {
        return hasFault;
    }

    /**
     * Visits every file once, with what the receipts add: a task that was killed, and an earlier attempt, have copied
     * files that no task reports.
     */
    void forEach(Ownership.Haul haul, String run, Handover.Visitor visitor) throws IOException {
        Map<Long, IngestFile> unreported = new HashMap<>();
        Map<Version, Long> byVersion = new HashMap<>();
        for (Map.Entry<Long, Receipt> other : haul.others().present().entrySet()) {
            if (other.getValue().run.equals(run)) {
                unreported.put(other.getKey(), other.getValue().file);
                byVersion.put(Version.of(other.getValue().file), other.getKey());
            }
        }
        forEach(file -> {
            Long id = file.isInOutput() && file.copy().isPresent()
                    ? (Long) file.copy().get().id()
                    : byVersion.get(Version.of(file));
            IngestFile landed = file.outcome() == Outcome.FAILED ? null : unreported.remove(id);
            if (landed != null) {
                visitor.visit(
                        file.isInOutput()
                                ? landed.as(Outcome.COPIED, file.fault(), file.note())
                                        .withRemoval(file.removal())
                                : landed.as(Outcome.COPIED));
            } else if (file.outcome() == Outcome.PENDING) {
                visitor.visit(file.failed(Fault.PASSING, "Its task ended before copying it."));
            } else if (file.outcome() == Outcome.COPIED
                    && (id == null || !haul.ids().contains(id))) {
                // Another job made the same copy at the same moment, and holds it.
                visitor.visit(file.as(Outcome.SKIPPED, file.fault(), file.note()));
            } else {
                visitor.visit(file);
            }
        });
        for (IngestFile file : unreported.values().stream()
                .sorted(Comparator.comparing(IngestFile::target))
                .toList()) {
            visitor.visit(file.as(Outcome.COPIED, Fault.NONE, Report.EARLIER_ATTEMPT));
        }
    }

    /** The files of a task that did not finish are still pending. */
    void forEach(Handover.Visitor visitor) throws IOException {
        handover.readSettled(visitor);
        for (int task = 0; task < tasks; task++) {
            if (!handover.readResults(task, visitor)) {
                for (IngestFile file : handover.share(task).files) {
                    visitor.visit(file);
                }
            }
        }
    }
}
