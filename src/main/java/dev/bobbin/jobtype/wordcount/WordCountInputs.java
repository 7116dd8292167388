package dev.bobbin.jobtype.wordcount;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.ingest.IngestedFiles;
import dev.bobbin.jobtype.listing.ListedPath;
import dev.bobbin.jobtype.wordcount.counting.CountingInput;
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

    public WordCountInputs(WordCountSettings settings) {
        this.settings = settings;
    }

    Found prepare(WordCountSpec spec, AttemptContext attempt, Location outputPath) throws IOException {
        PathGrants grants = attempt.tenant().paths();
        InputFiles listing = new InputFiles(attempt.conf(), grants.resolvedRules(), outputPath, settings.maxFiles());
        for (String input : new LinkedHashSet<>(spec.inputPaths())) {
            listing.add(grants.admit(input));
        }
        if (spec.inputFrom() != null) {
            listing.addLiterally(ingested(spec.inputFrom(), attempt));
        }
        List<ListedPath> files = listing.files();
        if (!attempt.capabilities().hasContainers()) {
            checkLocalLimit(files, settings.localBytes(attempt.cluster()));
        }
        return new Found(
                attempt.capabilities().seesServiceDisk()
                        ? files.stream().map(LocalInputs::inPlace).toList()
                        : LocalInputs.forCluster(files, attempt.folder()),
                files.stream().map(file -> file.real().root()).collect(Collectors.toSet()),
                warnings(files, listing.leftOut()));
    }

    private static List<Location> ingested(JobId source, AttemptContext attempt) throws IOException {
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
        return IngestedFiles.pin(runs, followsARerun, attempt.conf(), attempt.folder()).stream()
                .map(Location::of)
                .toList();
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
            throw new JobException(
                    ErrorCode.INPUT_TOO_LARGE,
                    "The inputs hold " + size + " bytes, and the local engine takes at most " + localLimit
                            + ". Use the yarn engine, or ask the operator to raise bobbin.local.max-input.");
        }
    }

    private static List<String> warnings(List<ListedPath> files, List<Location> leftOut) {
        List<String> warnings = new ArrayList<>();
        if (files.isEmpty()) {
            warnings.add("The ingest job brought no file, so the result is empty.");
        }
        if (!leftOut.isEmpty()) {
            warnings.add("Left out as out of jobs' reach: " + Texts.quote(leftOut.get(0))
                    + (leftOut.size() > 1 ? " and " + (leftOut.size() - 1) + " more." : "."));
        }
        return warnings;
    }
}
