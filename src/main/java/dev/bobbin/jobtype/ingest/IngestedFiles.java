package dev.bobbin.jobtype.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.InputFrom;
import dev.bobbin.model.state.JobState;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Records;
import dev.bobbin.tasks.protocol.Copy;
import dev.bobbin.tasks.protocol.TaskException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Gives another job exactly the files that an ingest brought, and holds them to that version while it reads them. */
public final class IngestedFiles {
    private static final String PINNED = "ingested";

    private IngestedFiles() {}

    /**
     * Returns the files, sorted, and notes in the reader's folder how each one is now.
     *
     * @param runs from {@link dev.bobbin.jobtype.AttemptContext#runsOf}; the last has succeeded
     * @param ofAllTries whether the reader named a job that failed, whose work its reruns may have done between them
     * @throws JobException if a file or the manifest is gone, or a file is no longer the version that was brought
     */
    public static List<Path> pin(List<JobState> runs, boolean ofAllTries, Configuration conf, AttemptFolder reader)
            throws IOException {
        JobState ingest = runs.get(runs.size() - 1);
        InputFrom.refusalOf(ingest.id(), ingest.submission().type()).ifPresent(error -> {
            throw new JobException(error);
        });
        IngestSpec spec = IngestSpec.of(ingest);
        if (spec.isDryRun()) {
            throw JobException.invalid(Texts.quote(ingest.id())
                    + " was a dry run, and brought nothing. Name an ingest that has copied its files in inputFrom.");
        }
        Path output = spec.output().toPath();
        Mirror mirror = Mirror.at(output, conf);
        Set<Copy> copies = new HashSet<>();
        try {
            for (int last = ofAllTries ? 0 : runs.size() - 1; last < runs.size(); last++) {
                requireEnded(runs.get(last));
                if (runs.get(last).status() == JobStatus.SUCCEEDED) {
                    copies.addAll(new BroughtCopies(mirror, runs.subList(0, last + 1)).find());
                }
            }
        } catch (TaskException e) {
            throw IngestJobType.asJobException(e);
        }
        reader.write(PINNED + "/output", output.toUri().toString().getBytes(UTF_8));
        Records.write(reader.fileSystem().create(reader.resolve(PINNED + "/copies")), out -> {
            for (Copy copy : copies) {
                Copy.write(copy, Records.next(out));
            }
        });
        List<Path> files = new ArrayList<>();
        for (Copy copy : copies) {
            files.add(mirror.resolve(copy.target));
        }
        files.sort(Comparator.naturalOrder());
        return files;
    }

    private static void requireEnded(JobState run) {
        if (!run.status().isFinal()) {
            throw new JobException(
                    ErrorCode.INPUT_NOT_FOUND,
                    Texts.quote(run.id())
                            + ", another rerun of the ingest, is still bringing its files. Rerun this job once it has ended.");
        }
    }

    /** Call it after reading. A file's time only moves forward, so one that is still as it was has been so throughout. */
    public static void checkUnchanged(Configuration conf, AttemptFolder reader) throws IOException {
        if (reader.list(PINNED).isEmpty()) {
            return;
        }
        String output = new String(reader.read(PINNED + "/output"), UTF_8);
        Mirror mirror = Mirror.at(new Path(URI.create(output)), conf);
        Map<String, Copy> pinned = new HashMap<>();
        Records.read(reader.fileSystem().open(reader.resolve(PINNED + "/copies")), (in, version) -> {
            Copy copy = requireNonNull(Copy.read(in));
            pinned.put(copy.target, copy);
        });
        Map<String, Copy> now = mirror.copiesAt(pinned.keySet());
        List<String> changed = pinned.values().stream()
                .filter(copy -> !copy.equals(now.get(copy.target)))
                .map(copy -> copy.target)
                .toList();
        if (!changed.isEmpty()) {
            throw BroughtCopies.notAsBrought(mirror, changed, "while this job ran");
        }
    }
}
