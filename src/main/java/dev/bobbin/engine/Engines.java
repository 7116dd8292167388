package dev.bobbin.engine;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.cluster.yarn.TaskJars;
import dev.bobbin.cluster.yarn.YarnSettings;
import dev.bobbin.engine.application.ApplicationEngine;
import dev.bobbin.engine.launcher.LocalLauncher;
import dev.bobbin.engine.launcher.YarnLauncher;
import dev.bobbin.engine.local.LocalEngine;
import dev.bobbin.engine.yarn.TaggedApplications;
import dev.bobbin.engine.yarn.YarnEngine;
import dev.bobbin.engine.yarn.YarnPoller;
import dev.bobbin.jobtype.Work;
import jakarta.inject.Singleton;

/** Makes the engines that this installation has, afresh for each turn as the dispatcher. */
@Singleton
public final class Engines {
    private final Cluster cluster;
    private final YarnSettings settings;

    public Engines(Hadoop hadoop, ResourceManager yarn, TaskJars jars, YarnSettings settings) {
        this.cluster = new Cluster(hadoop, yarn, jars);
        this.settings = settings;
    }

    /** The installation's id tells its applications from those of any other Bobbin on the cluster. */
    public OpenEngines open(String installation) {
        return open(installation, new LocalEngine(cluster));
    }

    /** Only for {@link Engine#output}. A second local engine would clear away the files of the dispatcher's. */
    public OpenEngines openToRead(String installation) {
        return open(installation, new AbsentYarn<Work.MapReduce>());
    }

    private <L extends Engine<Work.MapReduce> & Poller> OpenEngines open(String installation, L local) {
        return new OpenEngines(
                cluster,
                yarn(installation),
                new OpenEngines.Place(local, new LocalLauncher(local), local),
                cluster.hadoop().hasCluster()
                        ? new ApplicationEngine(new TaggedApplications(cluster.yarn(), installation))
                        : new AbsentYarn<>());
    }

    private OpenEngines.Place yarn(String installation) {
        if (!cluster.hadoop().hasCluster()) {
            return new OpenEngines.Place(new AbsentYarn<>(), new AbsentYarn<>(), new AbsentYarn<Work>());
        }
        TaggedApplications applications = new TaggedApplications(cluster.yarn(), installation);
        YarnEngine engine = new YarnEngine(applications);
        return new OpenEngines.Place(
                engine, new YarnLauncher(engine, applications), new YarnPoller(applications, settings.pollInterval()));
    }
}
