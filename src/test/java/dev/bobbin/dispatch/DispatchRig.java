package dev.bobbin.dispatch;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.decide.MemoryLedger;
import dev.bobbin.engine.FakeEngine;
import dev.bobbin.engine.OpenEngines;
import dev.bobbin.engine.application.ApplicationEngine;
import dev.bobbin.engine.launcher.LocalLauncher;
import dev.bobbin.engine.local.LocalEngine;
import dev.bobbin.engine.yarn.TaggedApplications;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Observation;
import dev.bobbin.tenant.ConfSettings;
import dev.bobbin.tenant.Tenants;
import dev.bobbin.testing.Inbox;
import dev.bobbin.testing.TestHadoop;
import dev.bobbin.testing.TestJobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The real steps and effects, on a local folder, with a fake in place of YARN. The local engine is the real one. */
final class DispatchRig implements AutoCloseable {
    final FakeType type = new FakeType();
    final FakeEngine yarn = new FakeEngine();
    final Inbox<Observation> seen = new Inbox<>();
    final Path data;
    final Workspace workspace;
    final Steps steps;
    final Effects effects;

    DispatchRig(Path folder) throws IOException {
        this(folder, Duration.ofHours(1));
    }

    DispatchRig(Path folder, Duration usualSilence) throws IOException {
        data = Files.createDirectory(folder.toRealPath().resolve("data"));
        Hadoop hadoop = TestHadoop.local(folder.resolve("work"));
        Cluster cluster = TestHadoop.cluster(hadoop);
        Tenants tenants = TestHadoop.tenants(
                hadoop, Map.of("bobbin.paths.allowed", data.toString(), "bobbin.tenants.red.queues", "etl"));
        Users users = new Users();
        LocalEngine local = new LocalEngine(cluster);
        OpenEngines engines = new OpenEngines(
                cluster,
                new OpenEngines.Place(yarn, new LocalLauncher(yarn), yarn),
                new OpenEngines.Place(local, new LocalLauncher(local), local),
                new ApplicationEngine(new TaggedApplications(cluster.yarn(), "installation")));
        workspace = new Workspace(hadoop, "installation", tenants, users, List.of());
        JobTypes types = new JobTypes(List.of(type, new LineCountJobType()));
        ConfSettings conf = () -> Optional.of(Set.of("mapreduce.job.reduces"));
        steps = new Steps(types, engines, workspace, new MemoryLedger().view().jobs(), tenants, conf, users);
        effects = new Effects(engines, steps, workspace, seen, usualSilence);
        effects.start(attempt -> false);
    }

    /** With a real folder, as if it had been staged for YARN. */
    JobState jobIn(Attempt.Phase phase, String tenant) throws IOException {
        JobState job = TestJobs.staging(fields -> fields.tenant = tenant);
        String folder = workspace.create(job.attemptKey()).path().toUri().toString();
        return TestJobs.in(phase, job, new Launch(folder, Launch.Runner.YARN, "application_1_0001", Map.of()));
    }

    /** Takes a job through its phases as the decider would, up to the conclusion of its run. */
    Conclusion run(JobState job) throws InterruptedException {
        effects.follow(job);
        Launch launch = seen.next(Observation.Staged.class).launch();
        effects.follow(TestJobs.in(Attempt.Phase.SUBMITTING, job, launch));
        seen.next(Observation.Submitted.class);
        effects.follow(TestJobs.in(Attempt.Phase.RUNNING, job, launch));
        return nextConclusion();
    }

    Conclusion nextConclusion() throws InterruptedException {
        return seen.next() instanceof Observation.Concluded concluded ? concluded.conclusion() : nextConclusion();
    }

    @Override
    public void close() {
        effects.close();
    }
}
