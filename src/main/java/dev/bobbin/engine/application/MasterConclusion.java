package dev.bobbin.engine.application;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.IntNode;
import com.google.common.primitives.Ints;
import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.jobtype.ExitCodes;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tasks.protocol.Fields;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Judges a driver that ran in its application's master. YARN's final status decides, and the driver's report stands in
 * where YARN has forgotten. One that may have run is never run again unasked.
 */
final class MasterConclusion {
    /** YARN's words for a master that ended without a verdict of its own, and Spark's for one that got SIGTERM. */
    private static final Pattern MASTER_LOST = Pattern.compile(
            "(?s)(Application \\S+ failed \\d+ times|Shutdown hook called|User application exited with status 143).*");

    private static final Pattern OVER_ITS_MEMORY = Pattern.compile("is running .{0,40}beyond .{0,30}memory limit.*");
    private static final int MAX_QUOTED = 1_500;

    private MasterConclusion() {}

    /**
     * Judges an application that has ended.
     *
     * @param inYarn why YARN does not call it a success
     * @param callOff makes sure that a driver which has not started never will, and says whether that is so
     */
    static Conclusion of(RunStatus end, @Nullable Failure inYarn, Fields report, FileFaults.Calls<Boolean> callOff)
            throws IOException {
        Integer exitCode = Ints.tryParse(report.get(DriverReport.EXIT_CODE));
        Outcome outcome = new Outcome(
                null, Map.of(), List.of(), exitCode == null ? Map.of() : Map.of("exitCode", IntNode.valueOf(exitCode)));
        boolean returned = Objects.equals(exitCode, 0);
        if (inYarn == null || (returned && end.state() == RunStatus.State.UNKNOWN)) {
            return Conclusion.succeeded(outcome);
        }
        if (end.state() == RunStatus.State.KILLED) {
            return new Conclusion(outcome, inYarn);
        }
        String unstartable = report.get(DriverReport.UNSTARTABLE);
        if (!unstartable.isEmpty()) {
            return Conclusion.failed(Failure.permanent(new JobError(ErrorCode.INVALID_REQUEST, unstartable)));
        }
        String exception = report.get(DriverReport.EXCEPTION);
        if (!returned && (exitCode != null || !exception.isEmpty())) {
            String message = exception.isEmpty()
                    ? "The driver " + ExitCodes.describe(requireNonNull(exitCode)) + "."
                    : "The driver failed: " + Texts.firstLine(exception);
            return new Conclusion(outcome, failed(message, exception));
        }
        // An exit code of 0 would read as a success.
        return Conclusion.failed(callOff.call() ? neverStarted(end, inYarn) : failedAround(end, returned));
    }

    private static Failure neverStarted(RunStatus end, Failure inYarn) {
        return end.state() == RunStatus.State.UNKNOWN
                ? Failure.interrupted("YARN lost the application before its driver had started.")
                : inYarn;
    }

    /** The driver has started, and has no failure of its own to report. */
    private static Failure failedAround(RunStatus end, boolean returned) {
        String diagnostics = end.diagnostics().strip();
        String account = Texts.cap(Texts.firstLine(diagnostics), MAX_QUOTED);
        if (returned) {
            return failed("The driver's code returned, but its application failed: " + account, diagnostics);
        }
        Matcher memory = OVER_ITS_MEMORY.matcher(diagnostics);
        if (memory.find()) {
            return failed("YARN killed the driver, which " + Texts.cap(memory.group(), MAX_QUOTED), diagnostics);
        }
        if (end.state() == RunStatus.State.FAILED
                && !MASTER_LOST.matcher(diagnostics).matches()) {
            return failed("The application failed: " + account, diagnostics);
        }
        String how = end.state() == RunStatus.State.UNKNOWN ? "YARN has no record of it." : account;
        return new Failure(
                new JobError(
                        ErrorCode.OUTCOME_UNKNOWN,
                        "The driver had started when its container was lost. " + how
                                + "\nCheck what the driver did, then rerun the job with 'force'."),
                Failure.Kind.PASSING,
                diagnostics);
    }

    private static Failure failed(String message, String log) {
        return new Failure(new JobError(ErrorCode.TASK_FAILED, message), Failure.Kind.PASSING, log);
    }
}
