package dev.bobbin.jobtype.jar;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.Resources;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.security.JobAccess;
import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.cluster.yarn.TaskJars;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.attempt.BlankInputFormat;
import dev.bobbin.tasks.launcher.LauncherMapper;
import dev.bobbin.tasks.protocol.Artifact;
import dev.bobbin.tasks.protocol.DriverSpec;
import dev.bobbin.tenant.Tenant;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** Runs a user's own driver, as {@code yarn jar} would, from a one-task launcher job. */
@Singleton
public final class JarJobType implements JobType<JarSpec> {
    private final Hadoop hadoop;
    private final ResourceManager yarn;

    private final DriverArguments arguments;
    private final Artifacts artifacts;
    private final LauncherRoom room;
    private final TaskJars taskJars;

    JarJobType(
            Hadoop hadoop,
            ResourceManager yarn,
            DriverArguments arguments,
            Artifacts artifacts,
            LauncherRoom room,
            TaskJars taskJars) {

        this.hadoop = hadoop;
        this.yarn = yarn;

        this.arguments = arguments;
        this.artifacts = artifacts;
        this.room = room;
        this.taskJars = taskJars;
    }

    @Override
    public String name() {
        return "jar";
    }

    @Override
    public Class<JarSpec> specClass() {
        return JarSpec.class;
    }

    @Override
    public boolean runsUsersCode() {
        return true;
    }

    @Override
    public JarSpec admit(JarSpec spec, Tenant tenant) {
        JarSpec admitted = spec.admitted(tenant.paths());
        arguments.check(JarSpec.orNone(spec.args()), tenant);
        if (hadoop.hasCluster()) {
            tenant.checkMayRunCodeOnCluster();
        }
        return admitted;
    }

    @Override
    public Optional<Claim> claim(JarSpec spec, Tenant tenant, Map<String, String> conf) {
        return hadoop.hasCluster() ? Optional.of(room.claim(spec, tenant.launcherQueue(), conf)) : Optional.empty();
    }

    @Override
    public Plan plan(JarSpec spec, AttemptContext attempt, Job job) throws IOException {
        boolean local = attempt.engine() == EngineKind.LOCAL;
        if (local && hadoop.hasCluster()) {
            throw new JobException(
                    ErrorCode.FORBIDDEN, "A service with a cluster never runs a jar itself. Send the request again.");
        }
        Configuration childConf = local ? DriverSite.local(hadoop, attempt.job().request()) : job.getConfiguration();
        if (!local) {
            attempt.tenant().checkMayRunCodeOnCluster();
            room.checkChildFits(spec, attempt.tenant().launcherQueue(), childConf);
        }
        // Again, for a rerun or a waiting job that was admitted under other grants.
        ArgumentFiles named = arguments.check(JarSpec.orNone(spec.args()), attempt.tenant());
        if (local) {
            named.checkWhereLinksLead();
        }
        List<Artifact> files = new ArrayList<>(artifacts.prepare(spec, named.attachmentsUsedAsCode(), attempt));
        if (!local && DriverSite.needsS3(spec)) {
            files.add(new Artifact(
                    Artifact.Kind.LIBRARY,
                    TaskLibrary.S3.fileName(),
                    taskJars.upload(TaskLibrary.S3).toUri()));
        }
        DriverSpec driver = new DriverSpec(
                requireNonNullElse(spec.mainClass(), ""),
                JarSpec.orNone(spec.args()),
                files,
                spec.heapMb(),
                local ? localClassPath() : List.of());
        attempt.folder().write(DriverSpec.SITE_FILE, DriverSite.of(childConf));
        attempt.folder().write(DriverSpec.FILE, driver.fields().toBytes());

        job.setInputFormatClass(BlankInputFormat.class);
        job.setMapperClass(LauncherMapper.class);
        job.setOutputFormatClass(NullOutputFormat.class);
        job.setNumReduceTasks(0);
        if (!local) {
            runInItsMaster(job.getConfiguration(), attempt.tenant().launcherQueue(), room.containerMb(spec));
            yarn.addTokenTo(job);
            JobAccess.addTokens(
                    job,
                    attempt.conf(),
                    spec.namedInArgs(attempt.tenant().paths().fileSystems()));
            for (int i = 0; i < files.size(); i++) {
                job.addCacheFile(files.get(i).linkedAs(Artifact.launcherName(i)));
            }
        }
        return new Plan.Run(Map.of(), Set.of(), true);
    }

    @Override
    public Conclusion conclude(JarSpec spec, AttemptContext attempt, Conclusion run) throws IOException {
        return DriverVerdict.of(attempt.folder(), run);
    }

    @Override
    public String logSoFar(JarSpec spec, AttemptContext attempt) throws IOException {
        return DriverVerdict.output(attempt.folder());
    }

    /** The driver's jobs have written their own output. */
    @Override
    public List<String> publish(JarSpec spec, AttemptContext attempt, Outcome outcome) {
        return List.of();
    }

    /** One container and one try, whatever the cluster's defaults and the request's conf say for the driver's jobs. */
    private void runInItsMaster(Configuration conf, String queue, int megabytes) {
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
        conf.setInt(MRJobConfig.TASK_TIMEOUT, 0);
        conf.set(MRJobConfig.MR_AM_COMMAND_OPTS, "-Xmx192m");
    }

    /** Hadoop's client as the service has it, and none of the service's own libraries. */
    private List<String> localClassPath() throws IOException {
        List<String> jars = new ArrayList<>();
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
