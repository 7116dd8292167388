package dev.bobbin.dispatch;

import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tenant.Tenant;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A job type that does what a test says. */
final class FakeType implements JobType<FakeType.Spec> {
    record Spec() {}

    interface Action<T> {
        T on(AttemptContext attempt) throws IOException;
    }

    volatile boolean runsUsersCode;
    volatile Action<Plan> planning = attempt -> new Plan.Run(new Work.Nothing(), Map.of());
    volatile Action<Map<String, Long>> counting = attempt -> Map.of();
    volatile Action<Conclusion> concluding;
    volatile Action<Boolean> publishing = attempt -> true;

    @Override
    public String name() {
        return "fake";
    }

    @Override
    public Class<Spec> specClass() {
        return Spec.class;
    }

    @Override
    public boolean runsUsersCode() {
        return runsUsersCode;
    }

    @Override
    public Spec admit(Spec spec, Tenant tenant) {
        return spec;
    }

    @Override
    public Plan plan(Spec spec, AttemptContext attempt) throws IOException {
        return planning.on(attempt);
    }

    @Override
    public Map<String, Long> liveCounters(Spec spec, AttemptContext attempt) throws IOException {
        return counting.on(attempt);
    }

    @Override
    public Conclusion conclude(Spec spec, AttemptContext attempt, Conclusion run) throws IOException {
        return concluding == null ? run : concluding.on(attempt);
    }

    @Override
    public List<String> publish(Spec spec, AttemptContext attempt, Outcome outcome) throws IOException {
        publishing.on(attempt);
        return List.of();
    }
}
