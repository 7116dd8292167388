package dev.bobbin.engine.launcher;

import dev.bobbin.engine.RunStatus;
import dev.bobbin.engine.yarn.ApplicationFiles;
import dev.bobbin.engine.yarn.YarnConclusion;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Outcome;
import java.io.IOException;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/** The work of a driver that started applications is theirs: their counters, and their first failure. */
final class Children {
    /** Finds out more about a child that YARN has shown to be the driver's. */
    interface Inquest {
        Failure explain(Failure failure, String applicationId) throws IOException;
    }

    private Children() {}

    static Conclusion addTo(
            Conclusion launcher, Map<String, RunStatus> children, ApplicationFiles files, JobState job, Inquest inquest)
            throws IOException {
        if (children.isEmpty()) {
            return launcher;
        }
        Map<String, Long> counters = new TreeMap<>();
        Failure failure = launcher.failure();
        // One that was killed is often only the consequence of another's failure.
        for (Map.Entry<String, RunStatus> child : children.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getValue().state() != RunStatus.State.FAILED))
                .toList()) {
            Conclusion ended = new YarnConclusion(files, job).ofAnyKind(child.getKey(), child.getValue());
            ended.outcome().counters().forEach((name, value) -> counters.merge(name, value, Long::sum));
            Failure own = ended.failure();
            if (failure == null && own != null) {
                own = child.getValue().state() == RunStatus.State.FAILED ? inquest.explain(own, child.getKey()) : own;
                ErrorCode code = own.error().code() == ErrorCode.OUTCOME_UNKNOWN
                        ? ErrorCode.OUTCOME_UNKNOWN
                        : ErrorCode.TASK_FAILED;
                failure = new Failure(
                        new JobError(
                                code,
                                "Its job " + child.getKey() + " did not succeed. "
                                        + own.error().message()),
                        own.kind(),
                        own.log());
            }
        }
        return new Conclusion(Outcome.ofCounters(counters).withChildren(children.keySet()), failure);
    }
}
