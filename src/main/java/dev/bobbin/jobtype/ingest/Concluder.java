package dev.bobbin.jobtype.ingest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bobbin.hadoop.Location;
import dev.bobbin.job.Conclusion;
import dev.bobbin.job.Json;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.tasks.ingest.Handover;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Survey;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestOrder;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** Turns what the planner and the tasks found into a manifest and a conclusion. */
final class Concluder {
    private static final int MAX_PREVIEW_BYTES = 100_000;

    private Concluder() {}

    /** The files are in the output already, whether or not the job succeeds, so the manifest is written here. */
    static Conclusion conclude(IngestSpec spec, AttemptContext attempt, Conclusion run) throws IOException {
        Handover handover = new Handover(attempt.folder());
        IngestOrder order = handover.order();
        Mirror mirror = Mirror.at(new Path(order.output), attempt.conf());
        int tasks = Integer.parseInt(requireNonNull(attempt.notes().get(Planner.TASKS)));
        // What the tasks left unpublished may have used up the quota, and a task that lives on must publish no more.
        mirror.list(new Path(order.scratch), entry -> {
            if (entry.isDirectory()) {
                mirror.fileSystem().delete(entry.getPath(), true);
            }
        });
        Report report = new Report();
        Highlights highlights = new Highlights();
        Path manifest = Manifest.write(mirror, attempt.job(), order, entries -> {
            Handover.Visitor visitor = file -> {
                entries.visit(file);
                report.add(file);
                highlights.add(file);
            };
            handover.readSettled(visitor);
            for (int task = 0; task < tasks; task++) {
                if (!handover.readResults(task, visitor)) {
                    salvage(handover.share(task).files, new Survey(mirror, order), visitor);
                }
            }
        });
        ReceiptCompaction.runIfDue(mirror, new Path(order.scratch), Instant.now());
        Map<String, Long> counters = new LinkedHashMap<>(run.outcome().counters());
        counters.putAll(totals(attempt));
        Map<String, JsonNode> details = Map.of(
                "manifestPath",
                TextNode.valueOf(Location.of(manifest).toString()),
                "files",
                highlights.entries(order.root));
        return new Conclusion(
                report.outcome(spec.output(), counters, details),
                run.failure() == null ? report.failure().orElse(null) : run.failure());
    }

    /** For a task that did not finish, the receipts show which files landed. */
    private static void salvage(List<IngestFile> files, Survey survey, Handover.Visitor visitor) throws IOException {
        survey.judge(files);
        for (IngestFile file : files) {
            boolean unreached = file.outcome() == IngestFile.Outcome.PENDING;
            visitor.visit(
                    unreached ? file.failed(IngestFile.Fault.PASSING, "Its task ended before copying it.") : file);
        }
    }

    static Map<String, Long> totals(AttemptContext attempt) {
        return Stream.of(Planner.FILES_TOTAL, Planner.BYTES_TOTAL)
                .collect(Collectors.toMap(
                        name -> name, name -> Long.parseLong(attempt.notes().getOrDefault(name, "0"))));
    }

    /** A dry run writes nothing, so its result carries the first entries in place of a manifest. */
    static Conclusion preview(IngestSpec spec, Planner.Work work) {
        Report report = new Report();
        work.files().forEach(report::add);
        ArrayNode entries = Json.MAPPER.createArrayNode();
        Iterator<IngestFile> pending =
                work.pending().sorted(Comparator.comparing(IngestFile::name)).iterator();
        for (int bytes = 0; pending.hasNext() && bytes < MAX_PREVIEW_BYTES; ) {
            Manifest.Entry entry = Manifest.Entry.of(pending.next(), work.order().root);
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
