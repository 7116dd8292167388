package dev.bobbin.jobtype.wordcount.input;

import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.jobtype.listing.ListedPath;
import dev.bobbin.jobtype.wordcount.output.ResultFolder;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Keeps a job that writes inside its input folder from counting what it wrote the last time. */
final class EarlierResults {
    private final FileSteps steps;
    private final Location outputPath;
    private final Map<Location, Boolean> isResult = new HashMap<>();

    EarlierResults(FileSteps steps, Location outputPath) {
        this.steps = steps;
        this.outputPath = outputPath;
    }

    /** Whether {@code file} is a part of an earlier result that {@code input} did not ask for by name. */
    boolean hide(ListedPath file, Location input) throws IOException {
        if (!file.real().name().startsWith(ResultFolder.PART_PREFIX)
                || !outputPath.contains(file.real())
                || input.name().startsWith("part-")
                || file.shown().parent().contains(input)) {
            return false;
        }
        Location folder = file.real().parent();
        Boolean known = isResult.get(folder);
        if (known == null) {
            known = ResultFolder.isResult(steps, folder);
            isResult.put(folder, known);
        }
        return known;
    }
}
