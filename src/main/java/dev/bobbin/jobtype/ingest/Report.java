package dev.bobbin.jobtype.ingest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.ingest.mirror.Receipt;
import dev.bobbin.tasks.ingest.mirror.TargetNames;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Fault;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sums up files, one at a time, into a job's counters, warnings and error. */
final class Report {
    static final String FILES_COPIED = "FILES_COPIED";
    static final String BYTES_COPIED = "BYTES_COPIED";
    static final String EARLIER_ATTEMPT = "An earlier attempt of this job copied it.";

    private static final String NEW = "FILES_NEW";
    private static final String REPLACED = "FILES_REPLACED";
    private static final String RENAMED = "FILES_RENAMED";
    private static final String INHERITED = "FILES_INHERITED";
    private static final String BYTES_INHERITED = "BYTES_INHERITED";
    private static final int MAX_NAMED = 20;
    private static final int MAX_IN_ERROR = 3;

    private final Map<String, Long> counters = new LinkedHashMap<>();
    private final List<String> faults = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();
    private final Set<Fault> kinds = EnumSet.noneOf(Fault.class);
    private final List<String> notices = new ArrayList<>();
    private final Set<String> donors = new TreeSet<>();
    private long faulty;
    private long remarked;

    Report() {
        List.of(
                        FILES_COPIED,
                        "FILES_SKIPPED",
                        "FILES_FAILED",
                        "FILES_DEFERRED",
                        "FILES_IGNORED",
                        BYTES_COPIED,
                        NEW,
                        REPLACED,
                        RENAMED,
                        INHERITED,
                        BYTES_INHERITED)
                .forEach(counter -> counters.put(counter, 0L));
    }

    void add(IngestFile file) {
        if (file.outcome() != IngestFile.Outcome.PENDING) {
            counters.merge("FILES_" + file.outcome(), 1L, Long::sum);
        }
        if (file.outcome() == IngestFile.Outcome.COPIED) {
            counters.merge(BYTES_COPIED, file.size(), Long::sum);
        }
        String change = ManifestEntry.changeOf(file);
        if (ManifestEntry.REPLACED.equals(change)) {
            counters.merge(REPLACED, 1L, Long::sum);
        } else if (ManifestEntry.NEW.equals(change)) {
            counters.merge(NEW, 1L, Long::sum);
            counters.merge(RENAMED, file.target().equals(TargetNames.escape(file.name())) ? 0L : 1L, Long::sum);
        }
        if (file.fault() != Fault.NONE) {
            kinds.add(file.fault());
            if (faulty++ < MAX_NAMED) {
                faults.add(describe(file));
            }
        } else if (!file.note().isEmpty() && !file.note().equals(EARLIER_ATTEMPT) && remarked++ < MAX_NAMED) {
            remarks.add(describe(file));
        }
    }

    void addInherited(ManifestEntry entry) {
        counters.merge(INHERITED, 1L, Long::sum);
        counters.merge(BYTES_INHERITED, entry.size(), Long::sum);
        if (donors.size() < MAX_IN_ERROR) {
            donors.add(Texts.quote(requireNonNull(entry.copiedBy())));
        }
    }

    void addLost(Receipt receipt) {
        if (remarked++ < MAX_NAMED) {
            remarks.add(printable(Texts.quote(receipt.copy.target) + " is in no count: "
                    + Texts.quote(Runs.jobIdIn(receipt.run))
                    + " copied it and removed its source, and somebody has since deleted or changed the copy."));
        }
    }

    /** About the job as a whole. */
    void warn(String warning) {
        notices.add(printable(warning));
    }

    static String files(long count) {
        return count + (count == 1 ? " file" : " files");
    }

    /** A server chose the name, and the text may end up in a log or a terminal. */
    private static String printable(String text) {
        return text.replaceAll("\\p{Cc}", "?");
    }

    private static String describe(IngestFile file) {
        String fate =
                switch (file.outcome()) {
                    case DEFERRED -> " is left for the next run";
                    case IGNORED -> " was ignored";
                    case PENDING, COPIED, SKIPPED, FAILED -> "";
                };
        return printable(Texts.quote(file.name()) + fate + ": " + file.note());
    }

    Outcome outcome(Location output, Map<String, Long> otherCounters, Map<String, JsonNode> details) {
        Map<String, Long> all = new LinkedHashMap<>(otherCounters);
        all.putAll(counters);
        List<String> warnings = new ArrayList<>(faults);
        warnings.addAll(remarks);
        long unnamed = faulty + remarked - warnings.size();
        if (unnamed > 0) {
            warnings.add(unnamed + " more files have a note.");
        }
        warnings.addAll(faults.size(), notices);
        if (!donors.isEmpty()) {
            warnings.add(
                    faults.size(),
                    "This job inherits " + files(requireNonNull(counters.get(INHERITED)))
                            + " that no successful ingest had yet, copied by " + String.join(", ", donors)
                            + (donors.size() == MAX_IN_ERROR ? " and perhaps others." : "."));
        }
        return new Outcome(output.toString(), all, warnings, details);
    }

    Failure tooFew(int brought, int minFiles) {
        String found = Stream.of("SKIPPED", "DEFERRED", "IGNORED")
                .map(outcome -> counters.get("FILES_" + outcome) + " " + outcome.toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
        return Failure.permanent(new JobError(
                ErrorCode.INPUT_NOT_FOUND,
                "The job found " + files(brought) + " to bring, and minFiles is " + minFiles + " (besides: " + found
                        + "). Check that the files have been delivered, and that sourcePath and the selection fit them."
                        + " Then rerun the job with 'downstream'."));
    }

    Optional<Failure> failure() {
        if (faulty == 0) {
            return Optional.empty();
        }
        ErrorCode code =
                kinds.equals(Set.of(Fault.OUTPUT_EXISTS)) ? ErrorCode.OUTPUT_EXISTS : ErrorCode.TRANSFER_FAILED;
        String message = files(faulty)
                + " failed. What was copied stays, and passes to the next ingest into this output that succeeds: a rerun,"
                + " or the next regular one. "
                + String.join(" ", faults.subList(0, Math.min(faults.size(), MAX_IN_ERROR)));
        Failure.Kind kind = kinds.contains(Fault.PASSING) ? Failure.Kind.PASSING : Failure.Kind.PERMANENT;
        return Optional.of(new Failure(new JobError(code, message), kind, ""));
    }
}
