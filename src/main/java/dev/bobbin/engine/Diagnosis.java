package dev.bobbin.engine;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Failure;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.attempt.TaskFailure;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Says why a run failed, in the task's own words where there are any, and whether another attempt could do better. */
public final class Diagnosis {
    private static final Pattern REFUSED = Pattern.compile(
            "unknown queue|non-leaf queue|is not a leaf queue|does not have permission to submit|cannot submit applications",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern OUT_OF_MEMORY =
            Pattern.compile("OutOfMemoryError|Java heap space|beyond (the '\\w+'|\\w+) memory limit");
    private static final Pattern DENIED =
            Pattern.compile("AccessControlException|AccessDeniedException|QuotaExceededException|Permission denied");
    private static final Pattern EXCEPTION = Pattern.compile("\\b[\\w.$]+(Exception|Error)\\b");
    private static final Pattern INPUT_OUTPUT = Pattern.compile(
            "java\\.(io|net|nio)\\.[\\w.]*Exception|Interrupted\\w*Exception|org\\.apache\\.hadoop\\.[\\w.$]*(Exception|FSError|ShuffleError)|com\\.amazonaws");

    private Diagnosis() {}

    /**
     * Says why a run failed.
     *
     * @param taskError a failed task's stack trace as Hadoop kept it, or empty
     * @param diagnostics the engine's own account
     */
    public static Failure of(AttemptFolder folder, String taskError, String diagnostics) throws IOException {
        Optional<TaskFailure> recorded = TaskFailure.mostTelling(folder);
        if (recorded.isPresent()) {
            TaskFailure failure = recorded.get();
            String code = failure.code();
            return code == null
                    ? ofText("A task failed: " + failure.message(), failure.stackTrace())
                    : new Failure(
                            new JobError(ErrorCode.valueOf(code), failure.message()),
                            Failure.Kind.PERMANENT,
                            failure.stackTrace());
        }
        if (!taskError.isBlank()) {
            return ofText("A task failed: " + headline(taskError), taskError);
        }
        if (REFUSED.matcher(diagnostics).find()) {
            return new Failure(
                    new JobError(
                            ErrorCode.SUBMISSION_FAILED,
                            "YARN refused the job: " + headline(diagnostics)
                                    + ". Name a leaf queue that the service may submit to."),
                    Failure.Kind.PERMANENT,
                    diagnostics);
        }
        // The master itself died or never started, which is the cluster's doing more often than the job's.
        Failure failure = ofText("The application failed: " + headline(diagnostics), diagnostics);
        return OUT_OF_MEMORY.matcher(diagnostics).find()
                ? failure
                : new Failure(failure.error(), Failure.Kind.PASSING, diagnostics);
    }

    /** Judges a failure by its stack trace. */
    public static Failure ofText(String summary, String trace) {
        String remedy = "The job's logs have the details.";
        boolean permanent =
                EXCEPTION.matcher(trace).find() && !INPUT_OUTPUT.matcher(trace).find();
        if (OUT_OF_MEMORY.matcher(trace).find()) {
            remedy =
                    "It ran out of memory: raise mapreduce.map.memory.mb or mapreduce.reduce.memory.mb in the request's conf.";
            permanent = true;
        } else if (DENIED.matcher(trace).find()) {
            remedy = "Give the service's Hadoop user the access or the quota, then rerun the job.";
            permanent = true;
        }
        return new Failure(
                new JobError(ErrorCode.TASK_FAILED, Texts.cap(summary, 2_000) + "\n" + remedy),
                permanent ? Failure.Kind.PERMANENT : Failure.Kind.PASSING,
                trace);
    }

    /** The text without its stack frames. */
    private static String headline(String text) {
        return text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("at ") && !line.startsWith("... "))
                .limit(4)
                .collect(Collectors.joining(" "));
    }
}
