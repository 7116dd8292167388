package dev.bobbin.engine;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.cluster.yarn.TaskJars;
import dev.bobbin.cluster.yarn.YarnSettings;
import dev.bobbin.engine.local.LocalEngine;
import dev.bobbin.engine.yarn.YarnEngine;
import dev.bobbin.model.request.EngineKind;
import jakarta.inject.Singleton;
import java.util.EnumMap;
import java.util.Map;

/** Makes the engines that this installation has, afresh for each turn as the dispatcher. */
@Singleton
public final class Engines {
    private final Hadoop hadoop;
    private final ResourceManager yarn;
    private final TaskJars jars;
    private final YarnSettings settings;

    public Engines(Hadoop hadoop, ResourceManager yarn, TaskJars jars, YarnSettings settings) {
        this.hadoop = hadoop;
        this.yarn = yarn;
        this.jars = jars;
        this.settings = settings;
    }

    /** The installation's id tells its applications from those of any other Bobbin on the cluster. */
    public Map<EngineKind, Engine> open(String installation) {
        Map<EngineKind, Engine> engines = new EnumMap<>(EngineKind.class);
        engines.put(EngineKind.LOCAL, new LocalEngine(hadoop));
        if (hadoop.hasCluster()) {
            engines.put(EngineKind.YARN, new YarnEngine(hadoop, yarn, jars, installation, settings.pollInterval()));
        }
        return engines;
    }
}
