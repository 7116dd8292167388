package dev.bobbin.dispatch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A job's type together with its spec, read back from the ledger. */
record TypedJob<S>(JobType<S> type, S spec) {
    static TypedJob<?> of(JobRequest request, JobTypes types) throws IOException {
        return bind(
                types.find(request.type())
                        .orElseThrow(() -> JobException.invalid("This release has no job type "
                                + Texts.quote(request.type()) + ". Upgrade every replica.")),
                request.spec().tree());
    }

    private static <S> TypedJob<S> bind(JobType<S> type, JsonNode spec) throws IOException {
        return new TypedJob<>(type, Json.MAPPER.treeToValue(spec, type.specClass()));
    }

    Plan plan(AttemptContext attempt) throws IOException {
        Plan plan = type.plan(spec, attempt);
        // After a takeover, only the type tells which engine a launch belongs to.
        if (plan instanceof Plan.Run run
                && !(run.work() instanceof Work.Nothing)
                && (run.work() instanceof Work.MapReduce) == type.runsUsersCode()) {
            throw new IllegalStateException(type.name() + " must plan a driver if, and only if, it runs a user's code");
        }
        return plan;
    }

    Map<String, Long> liveCounters(AttemptContext attempt) throws IOException {
        return type.liveCounters(spec, attempt);
    }

    Conclusion conclude(AttemptContext attempt, Conclusion run) throws IOException {
        return type.conclude(spec, attempt, run);
    }

    List<String> publish(AttemptContext attempt, Outcome outcome) throws IOException {
        return type.publish(spec, attempt, outcome);
    }
}
