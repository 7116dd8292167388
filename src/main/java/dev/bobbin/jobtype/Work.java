package dev.bobbin.jobtype;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.tasks.protocol.Artifact;
import dev.bobbin.tasks.protocol.LocalSpark;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.jspecify.annotations.Nullable;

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
     * @param small whether the driver and its jobs are so brief that a quick start matters more than peak speed
     * @param ownMasters whether the launcher and the driver's jobs get Bobbin's application masters, and not Hadoop's
     * @param containerMb the memory of the launcher and the driver together
     * @param libraries what the driver needs on a cluster's nodes besides its own files
     * @param fileSystems those besides the default one that the driver needs tokens for
     * @param spark only on the local engine, for a driver that runs Spark in its own JVM
     */
    record Driver(
            String mainClass,
            List<String> args,
            List<Artifact> files,
            boolean preferOwnClasses,
            boolean small,
            boolean ownMasters,
            int heapMb,
            int containerMb,
            Set<TaskLibrary> libraries,
            List<Location> fileSystems,
            @Nullable LocalSpark spark)
            implements Work {}

    /**
     * A YARN application whose master runs a user's driver behind the run-once marker, and leaves a driver's report.
     * Only for a type that says {@link JobType#runsUsersCode()}.
     *
     * @param submission without the id, queue, tags and tokens, which the engine adds
     * @param fileSystems those besides the default one that the driver needs tokens for
     */
    record Application(ApplicationSubmissionContext submission, List<Location> fileSystems) implements Work {
        /** The part of the attempt's folder that is deleted when the application must not start any more. */
        public static final String STAGING = "staging";
    }

    /** It succeeds at once. */
    record Nothing() implements Work {}
}
