package dev.bobbin.engine;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.jspecify.annotations.Nullable;

/**
 * What an engine knows of a run.
 *
 * @param children the applications that the run has started and that are running now; the progress is then theirs
 */
public record RunStatus(
        State state, double progress, @Nullable String trackingUrl, String diagnostics, List<String> children) {
    public static final RunStatus UNKNOWN = new RunStatus(State.UNKNOWN, 0, null, "", List.of());

    /** Every state but RUNNING is the run's last. */
    public enum State {
        RUNNING,
        SUCCEEDED,
        FAILED,
        /** Somebody killed it outside Bobbin. */
        KILLED,
        /** The engine has forgotten it, or never had it. */
        UNKNOWN
    }

    public static RunStatus of(ApplicationReport report) {
        String diagnostics = requireNonNullElse(report.getDiagnostics(), "");
        // A master that is shut down with its node also says KILLED, though nobody meant it.
        boolean onPurpose =
                report.getYarnApplicationState() != YarnApplicationState.FINISHED || diagnostics.contains("Kill job");
        State state =
                switch (report.getFinalApplicationStatus()) {
                    case UNDEFINED -> State.RUNNING;
                    case SUCCEEDED -> State.SUCCEEDED;
                    case KILLED -> onPurpose ? State.KILLED : State.FAILED;
                    case FAILED, ENDED -> State.FAILED;
                };
        String url = report.getTrackingUrl();
        return new RunStatus(
                state,
                report.getProgress(),
                url != null && url.startsWith("http") ? url : null,
                diagnostics,
                List.of());
    }

    /** A run that ended well lasts as long as the applications that it started. */
    public RunStatus withRunningChildren(List<ApplicationReport> running) {
        if (running.isEmpty() || (state != State.RUNNING && state != State.SUCCEEDED)) {
            return this;
        }
        return new RunStatus(
                State.RUNNING,
                running.stream()
                        .mapToDouble(ApplicationReport::getProgress)
                        .average()
                        .orElseThrow(),
                trackingUrl,
                diagnostics,
                running.stream()
                        .map(child -> child.getApplicationId().toString())
                        .sorted()
                        .toList());
    }
}
