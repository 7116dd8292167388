package dev.bobbin.admission;

import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tenant.Tenant;
import java.util.List;

/** A job type that can be admitted, and no more. */
final class ProbeType implements JobType<ProbeType.Probe> {
    enum Layout {
        EXACT,
        DAILY
    }

    record Probe(List<String> inputPaths, Integer top, Layout layout) {}

    @Override
    public String name() {
        return "probe";
    }

    @Override
    public Class<Probe> specClass() {
        return Probe.class;
    }

    @Override
    public Probe admit(Probe spec, Tenant tenant) {
        return spec;
    }

    @Override
    public Plan plan(Probe spec, AttemptContext attempt) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Conclusion conclude(Probe spec, AttemptContext attempt, Conclusion run) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<String> publish(Probe spec, AttemptContext attempt, Outcome outcome) {
        throw new UnsupportedOperationException();
    }
}
