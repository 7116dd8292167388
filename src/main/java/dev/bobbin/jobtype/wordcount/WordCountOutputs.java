package dev.bobbin.jobtype.wordcount;

import static java.util.Objects.requireNonNull;

import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.wordcount.output.Destination;
import dev.bobbin.jobtype.wordcount.output.ResultFolder;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.JobState;
import dev.bobbin.tenant.PathGrants;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.URI;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;

/** Chooses where a word count's result goes, and checks early that it can go there. */
@Singleton
public final class WordCountOutputs {
    private static final String TARGET = "target";
    private static final String SCRATCH = "scratch";

    private final ZoneId timeZone;

    public WordCountOutputs(WordCountSettings settings) {

        this.timeZone = settings.timeZone();
    }

    Location outputPath(WordCountSpec spec, PathGrants grants) throws IOException {
        Location admitted = Location.parse(spec.outputPath());
        return spec.outputLayout() == OutputLayout.EXACT ? grants.resolveTree(admitted) : grants.resolve(admitted);
    }

    Destination choose(WordCountSpec spec, AttemptContext attempt, Location outputPath) throws IOException {
        JobState job = attempt.job();
        Location target = attempt.tenant()
                .paths()
                .resolve(spec.outputLayout()
                        .target(outputPath, job.submission().time().atZone(timeZone), job.id()));
        Location scratchParent = spec.outputLayout().scratchParent(outputPath);
        FileSteps steps = FileSteps.on(attempt.conf());
        FileFaults.explain(outputPath, ErrorCode.INVALID_REQUEST, () -> {
            checkWritable(steps, scratchParent);
            return ResultFolder.inspect(
                    steps, target, replaces(spec), folderOf(attempt).name());
        });
        Location scratch =
                target.isS3() ? folderOf(attempt) : Location.of(attempt.reserveScratch(scratchParent.toPath()));
        return destination(spec, attempt, target, scratch);
    }

    /** What {@link #recall} needs, since links and the time zone can differ by then. */
    static Map<String, String> notes(Destination destination) {
        return Map.of(
                TARGET, destination.target().toPath().toUri().toString(),
                SCRATCH, destination.scratch().toPath().toUri().toString());
    }

    static Destination recall(WordCountSpec spec, AttemptContext attempt) {
        return destination(spec, attempt, noted(attempt, TARGET), noted(attempt, SCRATCH));
    }

    private static Location noted(AttemptContext attempt, String key) {
        return Location.of(new org.apache.hadoop.fs.Path(
                URI.create(requireNonNull(attempt.notes().get(key), key))));
    }

    private static Destination destination(
            WordCountSpec spec, AttemptContext attempt, Location target, Location scratch) {
        boolean direct =
                !target.isS3() && (!target.isLocal() || attempt.capabilities().seesServiceDisk());
        return new Destination(target, replaces(spec), folderOf(attempt), scratch, direct);
    }

    private static boolean replaces(WordCountSpec spec) {
        return spec.overwrite() && spec.outputLayout() == OutputLayout.EXACT;
    }

    private static Location folderOf(AttemptContext attempt) {
        return Location.of(
                attempt.folder().fileSystem().makeQualified(attempt.folder().path()));
    }

    /** Looks at the folder, or at the nearest one above it that exists. */
    private static void checkWritable(FileSteps steps, Location folder) throws IOException {
        Optional<FileStatus> status = steps.status(folder);
        if (status.isEmpty()) {
            if (!folder.names().isEmpty()) {
                checkWritable(steps, folder.parent());
            }
        } else if (status.get().isDirectory()) {
            steps.checkWritable(folder);
        } else {
            throw new JobException(
                    ErrorCode.OUTPUT_EXISTS,
                    Texts.quote(folder) + " is a file, and the result needs a folder. Use another outputPath.");
        }
    }
}
