package dev.bobbin.engine.launcher;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.IntNode;
import dev.bobbin.cluster.yarn.CounterNames;
import dev.bobbin.jobtype.ExitCodes;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tasks.protocol.Fields;
import java.io.IOException;
import java.text.ParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.mapred.Counters;
import org.jspecify.annotations.Nullable;

/** Judges a driver by its exit code and its jobs, and never lets one that may have run be run again unasked. */
final class DriverConclusion {
    private static final Pattern THROWN = Pattern.compile(
            "(?m)^(?:Exception in thread \"[^\"]*\" )?((?:[a-z]\\w*\\.)+[\\w$]*(?:Exception|Error)\\b.*)$");

    private DriverConclusion() {}

    static Conclusion of(AttemptFolder folder, Conclusion run) throws IOException {
        Fields report = folder.fieldsOf(DriverReport.FILE);
        String exitCode = report.get(DriverReport.EXIT_CODE);
        Outcome bare = new Outcome(
                null,
                run.outcome().children().isEmpty()
                        ? localCounters(report)
                        : run.outcome().counters(),
                List.of(),
                exitCode.isEmpty() ? Map.of() : Map.of("exitCode", IntNode.valueOf(Integer.parseInt(exitCode))));
        Outcome outcome = DriverOutput.addTo(bare.withChildren(run.outcome().children()), folder);
        return new Conclusion(
                outcome,
                exitCode.isEmpty() ? lost(folder, run.failure()) : exited(report, run.failure(), outcome.log()));
    }

    private static @Nullable Failure exited(Fields report, @Nullable Failure ofJobs, String output) {
        String exitCode = report.get(DriverReport.EXIT_CODE);
        String unstartable = report.get(DriverReport.UNSTARTABLE);
        List<String> failedLocally = report.list(DriverReport.FAILED_JOBS);
        if (!unstartable.isEmpty()) {
            return Failure.permanent(new JobError(ErrorCode.INVALID_REQUEST, unstartable));
        }
        if (exitCode.equals("0") && ofJobs == null && failedLocally.isEmpty()) {
            return null;
        }
        String exception = report.get(DriverReport.EXCEPTION);
        StringBuilder message = new StringBuilder("The driver " + ExitCodes.describe(Integer.parseInt(exitCode)) + ".");
        failedLocally.stream()
                .findFirst()
                .ifPresent(job -> message.append(" Its job ").append(job).append(" did not succeed."));
        // Many drivers catch their exception and print it.
        Optional<String> thrown = exception
                .lines()
                .findFirst()
                .or(() -> failedLocally.isEmpty() ? Optional.empty() : LastWords.amidADriversOutput(output))
                .or(() -> THROWN.matcher(output)
                        .results()
                        .reduce((first, last) -> last)
                        .map(line -> "The last exception that it printed was: " + line.group(1)));
        if (ofJobs != null) {
            message.append(' ').append(Texts.firstLine(ofJobs.error().message()));
        }
        if (ofJobs == null || !exception.isEmpty()) {
            thrown.or(() -> output.strip()
                            .lines()
                            .reduce((first, last) -> last)
                            .map(line -> "Its last words were: " + line))
                    .ifPresent(line -> message.append(' ').append(Texts.cap(line, 1_000)));
        }
        String log = (ofJobs == null ? "" : ofJobs.log() + "\n") + exception;
        message.append('\n').append(Remedies.of(message + "\n" + log, ofJobs != null));
        boolean unknown = ofJobs != null && ofJobs.error().code() == ErrorCode.OUTCOME_UNKNOWN;
        return new Failure(
                new JobError(unknown ? ErrorCode.OUTCOME_UNKNOWN : ErrorCode.TASK_FAILED, message.toString()),
                Failure.Kind.PASSING,
                log);
    }

    /** The launcher ended with no report. Taking the marker settles whether the driver started, or ever can. */
    private static Failure lost(AttemptFolder folder, @Nullable Failure launcher) throws IOException {
        Failure cause = requireNonNullElse(launcher, Failure.interrupted("The launcher left no report."));
        if (cause.error().code() == ErrorCode.CANCELLED) {
            return cause;
        }
        if (RunOnceMarker.callOff(folder)) {
            return cause.error().code() == ErrorCode.OUTCOME_UNKNOWN
                    ? Failure.interrupted("YARN lost the launcher before the driver had started.")
                    : cause;
        }
        String how = cause.error().code() == ErrorCode.OUTCOME_UNKNOWN
                ? "YARN has no record of it."
                : Texts.firstLine(cause.error().message());
        return new Failure(
                new JobError(
                        ErrorCode.OUTCOME_UNKNOWN,
                        "The driver had started when its launcher was lost. " + Texts.cap(how, 1_000)
                                + "\nCheck what the driver did, then rerun the job with 'force'."),
                Failure.Kind.PASSING,
                cause.log());
    }

    private static Map<String, Long> localCounters(Fields report) throws IOException {
        try {
            return CounterNames.flatten(Counters.fromEscapedCompactString(report.get(DriverReport.COUNTERS)));
        } catch (ParseException e) {
            throw new IOException(e);
        }
    }
}
