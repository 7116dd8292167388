package dev.bobbin.engine;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.state.Launch;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The engines of one turn as the dispatcher, and which of them has what. */
public final class OpenEngines implements AutoCloseable {
    /** Among a launch's notes, it says that the run is a {@link Work.Application}. */
    private static final String IS_APPLICATION = "engine.application";

    /** The engines of one place where work can run, and the poller that sees the runs of both. */
    public record Place(Engine<Work.MapReduce> jobs, Engine<Work.Driver> drivers, Poller poller) {
        private Engine<?> engine(boolean runsUsersCode) {
            return runsUsersCode ? drivers : jobs;
        }
    }

    private final Cluster cluster;
    private final Place yarn;
    private final Place local;
    private final Engine<Work.Application> applications;
    private final IdleEngine idle = new IdleEngine();

    public OpenEngines(Cluster cluster, Place yarn, Place local, Engine<Work.Application> applications) {
        this.applications = applications;
        this.cluster = cluster;
        this.yarn = yarn;
        this.local = local;
    }

    public Cluster cluster() {
        return cluster;
    }

    public Launch stage(Plan.Run plan, AttemptContext attempt) throws IOException {
        String folder = attempt.folder().path().toUri().toString();
        if (plan.work() instanceof Work.Nothing nothing) {
            return new Launch(folder, Launch.Runner.NONE, idle.stage(nothing, attempt), plan.notes());
        }
        if (plan.work() instanceof Work.Application application) {
            Map<String, String> notes = new HashMap<>(plan.notes());
            notes.put(IS_APPLICATION, "true");
            return new Launch(folder, Launch.Runner.YARN, applications.stage(application, attempt), notes);
        }
        boolean onYarn = attempt.engine() == EngineKind.YARN;
        Place place = onYarn ? yarn : local;
        String handle = plan.work() instanceof Work.Driver driver
                ? place.drivers().stage(driver, attempt)
                : place.jobs().stage((Work.MapReduce) plan.work(), attempt);
        return new Launch(folder, onYarn ? Launch.Runner.YARN : Launch.Runner.LOCAL, handle, plan.notes());
    }

    /** The engine that staged a launch. A user's code runs in a launcher, unless it is an application of its own. */
    public Engine<?> of(Launch launch, boolean runsUsersCode) {
        return switch (launch.runner()) {
            case YARN -> launch.notes().containsKey(IS_APPLICATION) ? applications : yarn.engine(runsUsersCode);
            case LOCAL -> local.engine(runsUsersCode);
            case NONE -> idle;
        };
    }

    public Poller poller(Launch.Runner runner) {
        return switch (runner) {
            case YARN -> yarn.poller();
            case LOCAL -> local.poller();
            case NONE -> idle;
        };
    }

    @Override
    public void close() {
        yarn.poller().close();
        local.poller().close();
    }
}
