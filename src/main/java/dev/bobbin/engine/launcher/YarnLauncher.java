package dev.bobbin.engine.launcher;

import dev.bobbin.cluster.security.JobAccess;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.engine.logs.ContainerLog;
import dev.bobbin.engine.logs.LogSource;
import dev.bobbin.engine.yarn.TaggedApplications;
import dev.bobbin.engine.yarn.YarnEngine;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.MasterClass;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Launch;
import dev.bobbin.tasks.attempt.Applications;
import dev.bobbin.tasks.attempt.TaskTimeout;
import dev.bobbin.tasks.launcher.AddressSpace;
import dev.bobbin.tasks.launcher.ChildTuning;
import dev.bobbin.tasks.protocol.Artifact;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** Runs a driver in its launcher's ApplicationMaster. The driver's own applications carry the attempt's tag. */
public final class YarnLauncher extends Launcher {
    /** Hadoop still decides for each job whether it fits uber mode. */
    private static final Map<String, String> FOR_SMALL_JOBS = Map.of(
            MRJobConfig.JOB_UBERTASK_ENABLE, "true",
            Job.COMPLETION_POLL_INTERVAL_KEY, "100",
            Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY, "100");

    private final YarnEngine engine;
    private final TaggedApplications applications;

    public YarnLauncher(YarnEngine engine, TaggedApplications applications) {
        super(engine);
        this.engine = engine;
        this.applications = applications;
    }

    @Override
    Surroundings setUp(Job launcher, Work.Driver driver, AttemptContext attempt) throws IOException {
        Configuration site = new Configuration(launcher.getConfiguration());
        engine.adopt(site, attempt);
        if (driver.small()) {
            Map<String, String> requested = attempt.job().request().conf();
            FOR_SMALL_JOBS.forEach((key, value) -> site.set(key, requested.getOrDefault(key, value)));
        }
        if (driver.ownMasters()) {
            site.set(
                    ChildTuning.MASTER_JAR,
                    attempt.cluster().jars().upload(TaskLibrary.TASKS).toString());
            MasterClass.useHeadless(launcher.getConfiguration());
        }
        List<Artifact> files = filesOf(driver, attempt);
        for (TaskLibrary library : driver.libraries()) {
            URI jar = attempt.cluster().jars().upload(library).toUri();
            files.add(new Artifact(Artifact.Kind.LIBRARY, library.fileName(), jar));
        }
        runInItsMaster(launcher.getConfiguration(), attempt.tenant().launcherQueue(), driver.containerMb());
        attempt.cluster().yarn().addTokenTo(launcher);
        JobAccess.addTokens(launcher, attempt.conf(), driver.fileSystems());
        for (int i = 0; i < files.size(); i++) {
            launcher.addCacheFile(files.get(i).linkedAs(Artifact.launcherName(i)));
        }
        return new Surroundings(files, List.of(), site);
    }

    /** The request's queue is for the driver's jobs, so changing it would not help here. */
    @Override
    public void submit(Launch launch, AttemptContext attempt) throws IOException {
        try {
            super.submit(launch, attempt);
        } catch (JobException e) {
            throw new JobException(
                    e.error().code(),
                    "The driver's launcher could not start in the queue "
                            + Texts.quote(attempt.tenant().launcherQueue())
                            + ", which the operator sets with bobbin.yarn.launcher-queue or bobbin.yarn.queue. "
                            + e.error().message(),
                    e);
        }
    }

    /** Those that YARN knows by their tag, and those that it may have forgotten. */
    @Override
    Map<String, RunStatus> children(Launch launch, AttemptContext attempt) throws IOException {
        Map<String, RunStatus> children = new TreeMap<>();
        Applications.children(attempt.folder()).forEach(id -> children.put(id, RunStatus.UNKNOWN));
        for (ApplicationReport report : applications.allOf(attempt.job().attemptKey())) {
            children.put(report.getApplicationId().toString(), RunStatus.of(report));
        }
        children.remove(launch.handle());
        return children;
    }

    @Override
    Optional<LogSource> copyOfOutput(Launch launch, AttemptContext attempt) {
        return Optional.of(ContainerLog.ofMaster(attempt.cluster(), launch.handle(), "stdout"));
    }

    /** One container and one try, whatever the cluster's defaults and the request's conf say for the driver's jobs. */
    private static void runInItsMaster(Configuration conf, String queue, int megabytes) {
        conf.set(MRJobConfig.QUEUE_NAME, queue);
        conf.setBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, true);
        conf.setBoolean(MRJobConfig.MAP_SPECULATIVE, false);
        Stream.of(MRJobConfig.MR_AM_VMEM_MB, MRJobConfig.MAP_MEMORY_MB).forEach(key -> conf.setInt(key, megabytes));
        Stream.of(
                        MRJobConfig.MR_AM_CPU_VCORES,
                        MRJobConfig.MAP_CPU_VCORES,
                        MRJobConfig.MR_AM_MAX_ATTEMPTS,
                        MRJobConfig.MAP_MAX_ATTEMPTS,
                        MRJobConfig.JOB_UBERTASK_MAXMAPS)
                .forEach(key -> conf.setInt(key, 1));
        TaskTimeout.disable(conf);
        conf.set(
                MRJobConfig.MR_AM_COMMAND_OPTS,
                "-Xmx192m -Xss512k -XX:CompressedClassSpaceSize=32m -XX:ReservedCodeCacheSize=48m");
        conf.set(MRJobConfig.MR_AM_ENV + "." + AddressSpace.ARENAS, "1");
    }
}
