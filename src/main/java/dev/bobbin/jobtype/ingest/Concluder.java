package dev.bobbin.jobtype.ingest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.model.Json;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.tasks.ingest.Handover;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Receipt;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestOrder;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** Turns what the planner and the tasks found into a manifest and a conclusion. */
final class Concluder {
    private static final int MAX_PREVIEW_BYTES = 100_000;

    private final IngestSpec spec;
    private final AttemptContext attempt;
    private final Handover handover;
    private final IngestOrder order;
    private final Mirror mirror;
    private final Path scratch;
    private final Report report = new Report();
    private final Highlights highlights = new Highlights();

    Concluder(IngestSpec spec, AttemptContext attempt) throws IOException {
        this.spec = spec;
        this.attempt = attempt;
        this.handover = new Handover(attempt.folder());
        this.order = handover.order();
        this.mirror = Mirror.at(new Path(order.output), attempt.conf());
        this.scratch = new Path(order.scratch);
    }

    /** The files are in the output already, whether or not the job succeeds, so the manifest is written here. */
    Conclusion conclude(Conclusion run, int maxInherited, Supplier<ServerAccess> server) throws IOException {
        // What the tasks left unpublished may have used up the quota, and a task that lives on must publish no more.
        mirror.list(scratch, entry -> {
            if (entry.isDirectory()) {
                mirror.fileSystem().delete(entry.getPath(), true);
            }
        });
        mirror.makeFolder(scratch);
        attempt.notes().getOrDefault(Planner.WARNINGS, "").lines().forEach(report::warn);
        Findings findings = new Findings(
                handover, Integer.parseInt(requireNonNull(attempt.notes().get(Planner.TASKS))));
        Path manifest =
                Manifest.path(mirror, attempt.job(), attempt.job().attempts().size());
        Optional<String> drafted = Manifest.deedIn(mirror, manifest);
        Ownership ownership =
                new Ownership(mirror, attempt.installation(), order.run, new Runs(attempt.jobs()), maxInherited);
        boolean fails = run.failure() != null || findings.hasFault();
        Ownership.Haul haul;
        if (fails) {
            haul = ownership.ofFailure(findings.copied());
        } else if (drafted.isPresent()) {
            haul = ownership.recall(drafted.get(), findings.copied());
        } else {
            haul = ownership.take(findings.copied(), spec.leastFiles(), scratch);
        }
        Manifest.write(mirror, attempt.job(), order, haul.deed(), entries -> account(findings, haul, entries));
        if (spec.marker() != null && spec.removesSources()) {
            List<IngestFile> spent = MarkerRemoval.spent(spec.markers(), handover, findings, haul);
            if (!spent.isEmpty()) {
                MarkerRemoval.remove(spent, order, server.get(), spec.connections(), report::warn);
            }
        }
        ReceiptCompaction.runIfDue(mirror, new Runs(attempt.jobs()), scratch, Instant.now());
        Map<String, Long> counters = new LinkedHashMap<>(run.outcome().counters());
        counters.putAll(totals(attempt));
        Map<String, JsonNode> details = Map.of(
                "manifestPath", TextNode.valueOf(Location.of(manifest).toString()), "files", highlights.entries());
        Optional<Failure> failure = Optional.ofNullable(run.failure())
                .or(report::failure)
                .or(() -> haul.deed() == null
                        ? Optional.of(report.tooFew(haul.files(), spec.leastFiles()))
                        : Optional.empty());
        return new Conclusion(report.outcome(spec.output(), counters, details), failure.orElse(null));
    }

    private void account(Findings findings, Ownership.Haul haul, Manifest.Entries entries) throws IOException {
        findings.forEach(haul, order.run, file -> {
            ManifestEntry entry = ManifestEntry.of(file, order.root);
            entries.add(entry);
            report.add(file);
            highlights.add(entry, file.fault() != IngestFile.Fault.NONE);
        });
        if (haul.deed() == null) {
            return;
        }
        for (Receipt receipt : haul.others().present().values().stream()
                .filter(receipt -> !receipt.run.equals(order.run))
                .sorted(Comparator.comparing(receipt -> receipt.copy.target))
                .toList()) {
            ManifestEntry entry = ManifestEntry.inherited(receipt);
            entries.add(entry);
            report.addInherited(entry);
            highlights.add(entry, false);
        }
        haul.others().lost().values().forEach(report::addLost);
    }

    static Map<String, Long> totals(AttemptContext attempt) {
        return Stream.of(Planner.FILES_TOTAL, Planner.BYTES_TOTAL, Planner.FILES_WATCHED)
                .collect(Collectors.toMap(
                        name -> name, name -> Long.parseLong(attempt.notes().getOrDefault(name, "0"))));
    }

    /** A dry run writes nothing, so its result carries the first entries in place of a manifest. */
    static Conclusion preview(IngestSpec spec, Planner.Work work) {
        Report report = new Report();
        work.warnings().forEach(report::warn);
        work.files().forEach(report::add);
        if (work.pending().count() < spec.leastFiles()) {
            report.warn("minFiles is " + spec.leastFiles() + ", and there "
                    + (work.pending().count() == 1 ? "is " : "are ")
                    + Report.files(work.pending().count())
                    + " to copy. The real run fails unless it inherits the rest.");
        }
        ArrayNode entries = Json.MAPPER.createArrayNode();
        Iterator<IngestFile> pending = work.pending()
                .sorted(Comparator.comparing(
                                (IngestFile file) -> file.replaced().isEmpty())
                        .thenComparing(IngestFile::name))
                .iterator();
        for (int bytes = 0; pending.hasNext() && bytes < MAX_PREVIEW_BYTES; ) {
            ManifestEntry entry = ManifestEntry.of(pending.next(), work.order().root);
            bytes += Json.write(entry).length;
            entries.add(Json.MAPPER.<JsonNode>valueToTree(entry));
        }
        Map<String, Long> totals =
                Map.of(Planner.FILES_TOTAL, work.pending().count(), Planner.BYTES_TOTAL, work.bytesToCopy());
        return new Conclusion(
                report.outcome(spec.output(), totals, Map.of("files", entries)),
                report.failure().orElse(null));
    }
}
