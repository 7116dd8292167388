package dev.bobbin.engine.launcher;

import com.google.common.io.Resources;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.yarn.TaskJars;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.engine.Engine;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.DriverSite;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.state.Launch;
import dev.bobbin.tasks.protocol.LocalSpark;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapreduce.Job;

/** Runs a driver in a child JVM of a service that has no cluster. */
public final class LocalLauncher extends Launcher {
    public LocalLauncher(Engine<Work.MapReduce> engine) {
        super(engine);
    }

    @Override
    Surroundings setUp(Job launcher, Work.Driver driver, AttemptContext attempt) throws IOException {
        Cluster cluster = attempt.cluster();
        LocalSpark spark = driver.spark();
        return new Surroundings(
                filesOf(driver, attempt),
                spark == null ? classPath(cluster.jars()) : withTasks(spark.classPath(), cluster.jars()),
                DriverSite.local(cluster.hadoop(), attempt.job().request()));
    }

    /** Its jobs run in its own JVM, and its report tells of them. */
    @Override
    Map<String, RunStatus> children(Launch launch, AttemptContext attempt) {
        return Map.of();
    }

    private static List<String> withTasks(List<String> classPath, TaskJars taskJars) throws IOException {
        List<String> all = new ArrayList<>(classPath);
        all.add(taskJars.upload(TaskLibrary.TASKS).toUri().getPath());
        return all;
    }

    /** Hadoop's client as the service has it, and none of the service's own libraries. */
    private static List<String> classPath(TaskJars taskJars) throws IOException {
        List<String> jars = new ArrayList<>();
        jars.add(taskJars.upload(TaskLibrary.IDENTITY).toUri().getPath());
        for (String resource : List.of(
                "org/apache/hadoop/conf/Configuration.class",
                "org/apache/hadoop/shaded/com/ctc/wstx/api/ReaderConfig.class")) {
            String url = Resources.getResource(resource).getPath();
            jars.add(URI.create(url.substring(0, url.indexOf("!/"))).getPath());
        }
        for (TaskLibrary library : List.of(TaskLibrary.TASKS, TaskLibrary.LOGGING)) {
            jars.add(taskJars.upload(library).toUri().getPath());
        }
        return jars;
    }
}
