package dev.bobbin.jobtype.wordcount;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.files.Scratch;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.CleanUpHook;
import dev.bobbin.jobtype.wordcount.output.Destination;
import dev.bobbin.jobtype.wordcount.output.EndedAttempt;
import dev.bobbin.jobtype.wordcount.output.Publisher;
import dev.bobbin.jobtype.wordcount.output.ResultFolder;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Submission;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tenant.PathGrants;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** Chooses where a word count's result goes, checks that it can go there, and has it published. */
@Singleton
public final class WordCountOutputs implements CleanUpHook {
    private static final String TARGET = "target";
    private static final String SCRATCH = "scratch";

    private final ZoneId timeZone;

    /** An abandoned job has let go of its claim, so its clean-up can meet the next job for the same folder. */
    private final LoadingCache<Location, Lock> turns =
            CacheBuilder.newBuilder().weakValues().build(CacheLoader.from(() -> new ReentrantLock(true)));

    public WordCountOutputs(WordCountSettings settings) {

        this.timeZone = settings.timeZone();
    }

    Location outputPath(WordCountSpec spec, PathGrants grants) throws IOException {
        return resolve(Location.parse(spec.outputPath()), spec.outputLayout() == OutputLayout.EXACT, grants);
    }

    private static Location resolve(Location output, boolean isReplaced, PathGrants grants) throws IOException {
        return isReplaced ? grants.resolveTree(output) : grants.resolve(output);
    }

    Destination choose(WordCountSpec spec, AttemptContext attempt, Location outputPath) throws IOException {
        JobState job = attempt.job();
        OutputLayout layout = spec.outputLayout();
        Location target = resolve(
                layout.target(outputPath, job.submission().nominalTime(timeZone), dayOf(spec, attempt), job.id()),
                layout.reusesTargets(),
                attempt.tenant().paths());
        Location scratchParent = layout.scratchParent(outputPath, target);
        FileSteps steps = FileSteps.on(attempt.conf());
        FileFaults.explain(outputPath, ErrorCode.INVALID_REQUEST, () -> {
            checkWritable(steps, scratchParent);
            if (layout == OutputLayout.DAILY && ResultFolder.isResult(steps, target.parent())) {
                throw new JobException(
                        ErrorCode.OUTPUT_EXISTS,
                        Texts.quote(target.parent()) + " is a day of a table, whose readers a folder in it would break."
                                + " Use outputLayout table, or another outputPath.");
            }
            return ResultFolder.inspect(
                    steps, target, replaces(spec), folderOf(attempt).name());
        });
        Location scratch =
                target.isS3() ? folderOf(attempt) : Location.of(attempt.reserveScratch(scratchParent.toPath()));
        return destination(spec, attempt, target, scratch);
    }

    /** A table's rerun is for the same day as the job that it repeats, whenever it is sent. */
    private LocalDate dayOf(WordCountSpec spec, AttemptContext attempt) {
        if (spec.day() != null) {
            return LocalDate.parse(spec.day());
        }
        Submission first = attempt.job().submission();
        while (spec.outputLayout() == OutputLayout.TABLE && first.rerunOf() != null && first.occasion() == null) {
            long sequence = first.sequence();
            first = attempt.jobs()
                    .find(first.rerunOf())
                    .map(JobState::submission)
                    .filter(original -> original.sequence() < sequence)
                    .orElseThrow(() -> JobException.invalid("The job that this one repeats is no longer remembered, so"
                            + " neither is its day. Send the request again with the day in it."));
        }
        return first.nominalTime(timeZone).toLocalDate();
    }

    /** A table replaces a day without being asked, so a mistyped glob or a missing delivery must not wipe it. */
    static void checkMayLeaveEmpty(WordCountSpec spec, AttemptContext attempt, Destination destination)
            throws IOException {
        if (spec.outputLayout() == OutputLayout.TABLE
                && !spec.overwrite()
                && ResultFolder.isResult(FileSteps.on(attempt.conf()), destination.target())) {
            throw new JobException(
                    ErrorCode.INPUT_NOT_FOUND,
                    "The inputs hold no words, so the earlier result in " + Texts.quote(destination.target())
                            + " is kept. Check the inputs, include and exclude. To empty that day, set overwrite to true.");
        }
    }

    /** Returns the warnings for the job's result. */
    List<String> publish(WordCountSpec spec, AttemptContext attempt) throws IOException {
        Destination destination = recall(spec, attempt);
        Location target = destination.target();
        Publisher publisher = new Publisher(FileSteps.on(attempt.conf()), destination);
        // The grants may have been narrowed since the job was planned.
        return inTurn(
                target,
                () -> publisher.publishIfAllowed(() -> resolve(
                        target,
                        spec.outputLayout().reusesTargets(),
                        attempt.tenant().paths())));
    }

    @Override
    public boolean needs(String name) {
        return EndedAttempt.needs(name);
    }

    @Override
    public void settle(AttemptFolder folder, Configuration conf) throws IOException {
        Optional<EndedAttempt> ended = EndedAttempt.in(
                FileSteps.on(conf),
                locationOf(folder),
                Scratch.all(folder).stream().map(Location::of).toList());
        if (ended.isPresent()) {
            inTurn(ended.get().target(), () -> {
                ended.get().settle();
                return ended;
            });
        }
    }

    private <T> T inTurn(Location target, FileFaults.Calls<T> calls) throws IOException {
        Lock turn = turns.getUnchecked(target);
        try {
            turn.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        try {
            return calls.call();
        } finally {
            turn.unlock();
        }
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
        return spec.outputLayout() == OutputLayout.TABLE
                || (spec.overwrite() && spec.outputLayout() == OutputLayout.EXACT);
    }

    private static Location folderOf(AttemptContext attempt) {
        return locationOf(attempt.folder());
    }

    private static Location locationOf(AttemptFolder folder) {
        return Location.of(folder.fileSystem().makeQualified(folder.path()));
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
