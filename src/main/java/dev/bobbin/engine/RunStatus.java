package dev.bobbin.engine;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.model.Texts;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.jspecify.annotations.Nullable;

/**
 * What an engine knows of a run.
 *
 * @param waitingFor words that follow "waiting for" while the run can make no progress, or else empty
 * @param children the applications that the run has started and that are running now; the progress and the link are then theirs
 */
public record RunStatus(
        State state,
        double progress,
        @Nullable String trackingUrl,
        String diagnostics,
        String waitingFor,
        List<String> children) {
    public static final RunStatus UNKNOWN = of(State.UNKNOWN, "");

    private static final Set<YarnApplicationState> UNSTARTED = EnumSet.of(
            YarnApplicationState.NEW,
            YarnApplicationState.NEW_SAVING,
            YarnApplicationState.SUBMITTED,
            YarnApplicationState.ACCEPTED);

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

    public static RunStatus of(State state, String diagnostics) {
        return new RunStatus(state, 0, null, diagnostics, "", List.of());
    }

    public static RunStatus waiting(String waitingFor) {
        return new RunStatus(State.RUNNING, 0, null, "", waitingFor, List.of());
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
                waitingFor(report),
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
                running.stream()
                        .max(Comparator.comparing(ApplicationReport::getApplicationId))
                        .map(child -> of(child).trackingUrl())
                        .orElse(trackingUrl),
                diagnostics,
                running.stream().anyMatch(child -> waitingFor(child).isEmpty())
                        ? ""
                        : waitingFor(
                                Collections.min(running, Comparator.comparing(ApplicationReport::getApplicationId))),
                running.stream()
                        .map(child -> child.getApplicationId().toString())
                        .sorted()
                        .toList());
    }

    private static String waitingFor(ApplicationReport report) {
        if (!UNSTARTED.contains(report.getYarnApplicationState())) {
            return "";
        }
        // The scheduler's account starts with the time at which it last looked.
        String why = Texts.firstLine(
                        requireNonNullElse(report.getDiagnostics(), "").strip())
                .replaceFirst("^\\[[^]]*]\\s*", "");
        return "YARN to start " + report.getApplicationId() + (why.isEmpty() ? "" : " (" + Texts.cap(why, 500) + ")");
    }
}
