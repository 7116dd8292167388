package dev.bobbin.engine;

import com.google.common.base.Throwables;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Failure;
import dev.bobbin.tasks.attempt.TaskFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.ipc.RemoteException;

/** Says what kind of fault a task or one of the service's own steps has met, and what follows from it. */
public final class Diagnosis {
    /** The first whose pattern is found in a stack trace is the one that counts. */
    private enum Fault {
        OUT_OF_MEMORY("OutOfMemoryError|Java heap space|beyond (the '\\w+'|\\w+) memory limit"),
        /** A server is away for now, and has not said no. */
        OUTAGE(
                "(?m)^(Caused by: |Error: )?[\\w.$]*(Connect|ConnectTimeout|Socket|SocketTimeout|UnknownHost|NoRouteToHost"
                        + "|EOF|ClosedChannel|ClosedByInterrupt|InterruptedIO|UnresolvedAddress|Standby|Retriable|SafeMode"
                        + "|BlockMissing|NotReplicatedYet|NoHttpResponse|KerberosAuth|AWSServiceThrottled|AWSStatus500"
                        + "|AWSNoResponse)Exception(:|$)"
                        + "|Connection (refused|reset)|Broken pipe|Unable to execute HTTP request|Status Code: 50[0234]"
                        + "|is in safe mode|could only be (written|replicated) to|All datanodes .* are bad|Unable to close file"
                        // A ticket that cannot be renewed while the KDC is away.
                        + "|Failed to find any Kerberos tgt|Client cannot authenticate via|Ticket expired"),
        DENIED("AccessControlException|AccessDeniedException|QuotaExceededException|Permission denied"),
        INPUT_OUTPUT("java\\.(io|net|nio)\\.[\\w.]*Exception|Interrupted\\w*Exception"
                + "|org\\.apache\\.hadoop\\.[\\w.$]*(Exception|FSError|ShuffleError)|com\\.amazonaws"),
        BUG("\\b[\\w.$]+(Exception|Error)\\b"),
        /** Such as a lost node. */
        OTHER("");

        private final Pattern sign;

        Fault(String sign) {
            this.sign = Pattern.compile(sign);
        }

        static Fault of(String trace) {
            return Stream.of(values())
                    .filter(fault -> fault.sign.matcher(trace).find())
                    .findFirst()
                    .orElseThrow();
        }
    }

    private static final Pattern QUEUE_REFUSED = Pattern.compile(
            "unknown queue|non-leaf queue|is not a leaf queue|does not have permission to submit|cannot submit applications",
            Pattern.CASE_INSENSITIVE);
    /** Request ids, ports and sizes, which differ from one try to the next. An HTTP status is too short to match. */
    private static final Pattern CHANGING =
            Pattern.compile("(?i)Request ID: [^;)]*|(?<![\\w+/=-])(?=[a-z_+/=-]*+\\d)[\\w+/=-]{4,}+");

    private Diagnosis() {}

    /** Whether the call is worth repeating for as long as it takes. */
    public static boolean isOutage(Throwable thrown) {
        String causes = Throwables.getCausalChain(thrown).stream()
                .map(cause -> typeOf(cause) + ": "
                        + String.valueOf(cause.getMessage()).replace('\n', ' '))
                .collect(Collectors.joining("\n"));
        return Fault.of(causes) == Fault.OUTAGE;
    }

    /**
     * Words that follow "waiting for", for work that is being tried again.
     *
     * @param doing the work, such as "publishing"
     */
    public static String waitingFor(String doing, Throwable thrown) {
        boolean outage = isOutage(thrown);
        String cause = outage && thrown.getMessage() != null ? thrown.getMessage() : thrown.toString();
        return (outage ? "Hadoop to answer" : "another try at " + doing) + " (" + Texts.cap(Texts.firstLine(cause), 300)
                + ")";
    }

    /** Whether two reasons for waiting differ in no more than their ids and figures. */
    public static boolean isSameCause(String one, String other) {
        return CHANGING.matcher(one)
                .replaceAll("#")
                .equals(CHANGING.matcher(other).replaceAll("#"));
    }

    /** Why a step that the service has given up failed. */
    public static Failure ofStep(String doing, Throwable thrown) {
        String cause = "The job failed while " + doing + ": " + Texts.firstLine(thrown.toString());
        String trace = Throwables.getStackTraceAsString(thrown);
        return thrown instanceof IOException || thrown instanceof UncheckedIOException
                ? ofTrace(cause, trace)
                : new Failure(
                        new JobError(ErrorCode.INTERNAL_ERROR, cause + ". Report this with the job's logs."),
                        Failure.Kind.PERMANENT,
                        trace);
    }

    /**
     * Why a run failed, in the task's own words where there are any.
     *
     * @param recorded what a task left in the attempt's folder
     * @param taskError a failed task's stack trace as Hadoop kept it, or empty
     * @param diagnostics the engine's own account
     */
    public static Failure ofRun(Optional<TaskFailure> recorded, String taskError, String diagnostics) {
        if (recorded.isPresent()) {
            TaskFailure failure = recorded.get();
            String code = failure.code();
            return code == null
                    ? ofTrace("A task failed: " + failure.message(), failure.stackTrace())
                    : new Failure(
                            new JobError(ErrorCode.valueOf(code), failure.message()),
                            Failure.Kind.PERMANENT,
                            failure.stackTrace());
        }
        if (!taskError.isBlank()) {
            return ofTrace("A task failed: " + headline(taskError), taskError);
        }
        if (QUEUE_REFUSED.matcher(diagnostics).find()) {
            return new Failure(
                    new JobError(
                            ErrorCode.SUBMISSION_FAILED,
                            "YARN refused the job: " + headline(diagnostics)
                                    + ". Name a leaf queue that the service may submit to."),
                    Failure.Kind.PERMANENT,
                    diagnostics);
        }
        // The master itself died or never started, which is the cluster's doing more often than the job's.
        Failure failure = ofTrace("The application failed: " + headline(diagnostics), diagnostics);
        return Fault.of(diagnostics) == Fault.OUT_OF_MEMORY
                ? failure
                : new Failure(failure.error(), Failure.Kind.PASSING, diagnostics);
    }

    private static Failure ofTrace(String summary, String trace) {
        Fault fault = Fault.of(trace);
        String remedy =
                switch (fault) {
                    case OUT_OF_MEMORY ->
                        "It ran out of memory: raise mapreduce.map.memory.mb or mapreduce.reduce.memory.mb in the request's conf.";
                    case DENIED -> "Give the service's Hadoop user the access or the quota, then rerun the job.";
                    case OUTAGE, INPUT_OUTPUT, BUG, OTHER -> "The job's logs have the details.";
                };
        Failure.Kind kind =
                switch (fault) {
                    case OUT_OF_MEMORY, DENIED, BUG -> Failure.Kind.PERMANENT;
                    case OUTAGE, INPUT_OUTPUT, OTHER -> Failure.Kind.PASSING;
                };
        return new Failure(new JobError(ErrorCode.TASK_FAILED, Texts.cap(summary, 2_000) + "\n" + remedy), kind, trace);
    }

    /** Hadoop's RPC wraps a server's exception in one that only carries its class name. */
    private static String typeOf(Throwable cause) {
        return cause instanceof RemoteException remote
                ? String.valueOf(remote.getClassName())
                : cause.getClass().getName();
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
