package dev.bobbin.jobtype;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.tasks.protocol.Artifact;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.mapreduce.Job;

/** What an engine is to run. A job type describes it, hands it over, and does not touch it again. */
public sealed interface Work {
    /**
     * A MapReduce job.
     *
     * @param job from {@link AttemptContext#newJob()}
     * @param libraries what the tasks need on the cluster besides the task jar
     * @param shortLived whether the tasks are so brief that JVM start-up matters more than peak speed
     */
    record MapReduce(Job job, Set<TaskLibrary> libraries, boolean shortLived) implements Work {}

    /**
     * A user's main class, which a launcher runs at most once in a JVM of its own. Only for a type that says {@link
     * JobType#runsUsersCode()}.
     *
     * @param mainClass empty for the one in the jar's manifest
     * @param files the application's own jar comes first
     * @param preferOwnClasses whether a class in those files wins over the cluster's of the same name
     * @param containerMb the memory of the launcher and the driver together
     * @param libraries what the driver needs on a cluster's nodes besides its own files
     * @param fileSystems those besides the default one that the driver needs tokens for
     */
    record Driver(
            String mainClass,
            List<String> args,
            List<Artifact> files,
            boolean preferOwnClasses,
            int heapMb,
            int containerMb,
            Set<TaskLibrary> libraries,
            List<Location> fileSystems)
            implements Work {}

    /** It succeeds at once. */
    record Nothing() implements Work {}
}
