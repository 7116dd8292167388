package dev.bobbin.tasks.attempt;

import dev.bobbin.tasks.protocol.Fields;
import dev.bobbin.tasks.protocol.TaskException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * A task's exception, left in the attempt's folder. Hadoop alone can lose it: the local runner only logs it, and a
 * master that crashes writes no history.
 */
public final class TaskFailure {
    private static final String FOLDER = "failures";
    private static final int MAX_READ = 20;

    private final @Nullable String code;
    private final String message;
    private final String stackTrace;

    private TaskFailure(@Nullable String code, String message, String stackTrace) {
        this.code = code;
        this.message = message;
        this.stackTrace = stackTrace;
    }

    /** Every mapper and reducer calls this before it lets an exception escape. It never throws. */
    public static void record(TaskAttemptContext task, Throwable thrown) {
        Fields fields = new Fields();
        fields.put("message", thrown.toString());
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof TaskException) {
                fields.put("code", ((TaskException) cause).code());
                fields.put("message", String.valueOf(cause.getMessage()));
                break;
            }
        }
        StringWriter stackTrace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(stackTrace));
        fields.put("stackTrace", stackTrace.toString());
        try {
            String name = FOLDER + "/" + System.currentTimeMillis() + "-" + task.getTaskAttemptID();
            AttemptFolder.of(task.getConfiguration()).write(name, fields.toBytes());
        } catch (IOException | RuntimeException e) {
            thrown.addSuppressed(e);
        }
    }

    /** The earliest failure with a code, or else the earliest: later ones are often only its consequences. */
    public static Optional<TaskFailure> mostTelling(AttemptFolder folder) throws IOException {
        List<String> names = folder.list(FOLDER);
        TaskFailure earliest = null;
        for (String name : names.subList(0, Math.min(names.size(), MAX_READ))) {
            Fields fields = Fields.parse(folder.readSmall(name));
            if (!fields.get("message").isEmpty()) {
                TaskFailure failure = new TaskFailure(
                        fields.get("code").isEmpty() ? null : fields.get("code"),
                        fields.get("message"),
                        fields.get("stackTrace"));
                if (failure.code != null) {
                    return Optional.of(failure);
                }
                earliest = earliest == null ? failure : earliest;
            }
        }
        return Optional.ofNullable(earliest);
    }

    /** Present when the task threw a {@link TaskException}. */
    public @Nullable String code() {
        return code;
    }

    public String message() {
        return message;
    }

    public String stackTrace() {
        return stackTrace;
    }
}
