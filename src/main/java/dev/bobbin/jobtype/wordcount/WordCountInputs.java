package dev.bobbin.jobtype.wordcount;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.NeedsContainers;
import dev.bobbin.jobtype.ingest.IngestSpec;
import dev.bobbin.jobtype.ingest.IngestedFiles;
import dev.bobbin.jobtype.listing.ListedPath;
import dev.bobbin.jobtype.wordcount.counting.CountingInput;
import dev.bobbin.jobtype.wordcount.counting.CountingSettings;
import dev.bobbin.jobtype.wordcount.input.InputFiles;
import dev.bobbin.jobtype.wordcount.input.LocalInputs;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.JobState;
import dev.bobbin.tenant.PathGrants;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds a word count's files, and puts them where its tasks can read them. */
@Singleton
public final class WordCountInputs {

    record Found(List<CountingInput> inputs, Set<Location> fileSystems, List<String> warnings) {}

    private final WordCountSettings settings;
    private final int maxFiles;

    public WordCountInputs(WordCountSettings settings, CountingSettings counting) {
        this.maxFiles = counting.maxFiles();
        this.settings = settings;
    }

    Found prepare(WordCountSpec spec, AttemptContext attempt, Location outputPath) throws IOException {
        PathGrants grants = attempt.tenant().paths();
        InputFiles listing =
                new InputFiles(attempt.conf(), grants.resolvedRules(), spec.selection(), outputPath, maxFiles);
        if (!attempt.capabilities().hasContainers()) {
            listing.leaveOutBlockLocations();
        }
        for (String input : new LinkedHashSet<>(spec.inputPaths())) {
            Location location = grants.admitInput(input);
            if (grants.isUpload(location)) {
                listing.addUploaded(location, grants.uploadRules());
            } else {
                listing.add(location);
            }
        }
        if (spec.inputFrom() != null) {
            addIngested(spec.inputFrom(), attempt, listing);
        }
        List<ListedPath> files = listing.files();
        if (!attempt.capabilities().hasContainers()) {
            checkLocalLimit(files, settings.localBytes(attempt.cluster()));
        }
        List<CountingInput> inputs = attempt.capabilities().seesServiceDisk()
                ? files.stream().map(LocalInputs::inPlace).toList()
                : LocalInputs.forCluster(files, attempt.folder());
        return new Found(
                Streams.zip(inputs.stream(), files.stream().map(listing::globbedPath), CountingInput::globbedAs)
                        .toList(),
                files.stream().map(file -> file.real().root()).collect(Collectors.toSet()),
                warnings(
                        spec.inputFrom() != null && files.isEmpty(),
                        spec.include() != null || spec.exclude() != null,
                        listing));
    }

    private static void addIngested(JobId source, AttemptContext attempt, InputFiles listing) throws IOException {
        List<JobState> runs = attempt.runsOf(source);
        if (runs.isEmpty()) {
            throw new JobException(
                    ErrorCode.INPUT_NOT_FOUND,
                    "The job " + Texts.quote(source) + " ended too long ago to be remembered."
                            + " Name its files in inputPaths.");
        }
        boolean followsARerun = !runs.get(runs.size() - 1)
                .id()
                .equals(source.within(attempt.tenant().name()));
        List<Location> brought = IngestedFiles.pin(runs, followsARerun, attempt.conf(), attempt.folder()).stream()
                .map(Location::of)
                .toList();
        IngestSpec ingest = runs.get(runs.size() - 1).request().spec().as(IngestSpec.class);
        listing.addIngested(Location.parse(requireNonNull(ingest.outputPath())), brought);
    }

    /** Call it once the files have been read. */
    void checkUnchanged(WordCountSpec spec, AttemptContext attempt) throws IOException {
        if (spec.inputFrom() != null) {
            IngestedFiles.checkUnchanged(attempt.conf(), attempt.folder());
        }
    }

    private static void checkLocalLimit(List<ListedPath> files, long localLimit) {
        long size = files.stream().mapToLong(file -> file.status().getLen()).sum();
        if (size > localLimit) {
            throw NeedsContainers.refusal(
                    ErrorCode.INPUT_TOO_LARGE,
                    "The inputs hold " + size + " bytes, and the local engine takes at most " + localLimit
                            + ". Use the yarn engine, or ask the operator to raise bobbin.local.max-input.");
        }
    }

    private static List<String> warnings(boolean ingestBroughtNothing, boolean selects, InputFiles listing) {
        List<String> warnings = new ArrayList<>();
        if (ingestBroughtNothing) {
            warnings.add("The ingest job brought no file to count, so the result is empty.");
        }
        warn(selects ? "No file that include and exclude select in" : "No file to count in", listing.empty(), warnings);
        warn("Left out as unfinished, until include names it", listing.unfinished(), warnings);
        warn("Left out as out of jobs' reach", listing.leftOut(), warnings);
        return warnings;
    }

    private static void warn(String what, List<Location> paths, List<String> warnings) {
        if (!paths.isEmpty()) {
            warnings.add(what + ": " + Texts.quote(paths.get(0))
                    + (paths.size() > 1 ? " and " + (paths.size() - 1) + " more." : "."));
        }
    }
}
