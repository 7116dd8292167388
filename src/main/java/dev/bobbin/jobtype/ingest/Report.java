package dev.bobbin.jobtype.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.hadoop.Location;
import dev.bobbin.job.ErrorCode;
import dev.bobbin.job.Failure;
import dev.bobbin.job.JobError;
import dev.bobbin.job.Outcome;
import dev.bobbin.job.Texts;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Fault;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Sums up files, one at a time, into a job's counters, warnings and error. */
final class Report {
    static final String FILES_COPIED = "FILES_COPIED";
    static final String BYTES_COPIED = "BYTES_COPIED";
    static final String EARLIER_ATTEMPT = "An earlier attempt of this job copied it.";

    private static final int MAX_NAMED = 20;
    private static final int MAX_IN_ERROR = 3;

    private final Map<String, Long> counters = new LinkedHashMap<>();
    private final List<String> faults = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();
    private final Set<Fault> kinds = EnumSet.noneOf(Fault.class);
    private long faulty;
    private long remarked;

    Report() {
        List.of(FILES_COPIED, "FILES_SKIPPED", "FILES_FAILED", "FILES_DEFERRED", "FILES_IGNORED", BYTES_COPIED)
                .forEach(counter -> counters.put(counter, 0L));
    }

    void add(IngestFile file) {
        if (file.outcome() != IngestFile.Outcome.PENDING) {
            counters.merge("FILES_" + file.outcome(), 1L, Long::sum);
        }
        if (file.outcome() == IngestFile.Outcome.COPIED) {
            counters.merge(BYTES_COPIED, file.size(), Long::sum);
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

    private static String describe(IngestFile file) {
        String fate =
                switch (file.outcome()) {
                    case DEFERRED -> " is left for the next run";
                    case IGNORED -> " was skipped";
                    case PENDING, COPIED, SKIPPED, FAILED -> "";
                };
        // A server chose the name, and the text may end up in a log or a terminal.
        return (Texts.quote(file.name()) + fate + ": " + file.note()).replaceAll("\\p{Cc}", "?");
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
        return new Outcome(output.toString(), all, warnings, details);
    }

    Optional<Failure> failure() {
        if (faulty == 0) {
            return Optional.empty();
        }
        ErrorCode code =
                kinds.equals(Set.of(Fault.OUTPUT_EXISTS)) ? ErrorCode.OUTPUT_EXISTS : ErrorCode.TRANSFER_FAILED;
        String message = faulty + (faulty == 1 ? " file" : " files")
                + " failed. What was copied stays, and later jobs skip it. A rerun"
                + " fetches only the rest; with 'downstream', the jobs that wait for this one get the files of both. "
                + String.join(" ", faults.subList(0, Math.min(faults.size(), MAX_IN_ERROR)));
        Failure.Kind kind = kinds.contains(Fault.PASSING) ? Failure.Kind.PASSING : Failure.Kind.PERMANENT;
        return Optional.of(new Failure(new JobError(code, message), kind, ""));
    }
}
