package dev.bobbin.engine.launcher;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.engine.Engine;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.engine.logs.LogSource;
import dev.bobbin.engine.yarn.FolderFiles;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.DriverSite;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.attempt.BlankInputFormat;
import dev.bobbin.tasks.launcher.LauncherMapper;
import dev.bobbin.tasks.protocol.Artifact;
import dev.bobbin.tasks.protocol.DriverSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** Runs a user's driver from a MapReduce job of one task, on an engine that knows nothing of drivers. */
abstract class Launcher implements Engine<Work.Driver> {
    private final Engine<Work.MapReduce> host;

    Launcher(Engine<Work.MapReduce> host) {
        this.host = host;
    }

    /** What a driver's JVM starts from: its files, its class path if not the container's, and its site files. */
    record Surroundings(List<Artifact> files, List<String> classPath, Configuration site) {}

    /** Gives the launcher's job, which is still as {@link AttemptContext#newJob()} made it, what this place needs. */
    abstract Surroundings setUp(Job launcher, Work.Driver driver, AttemptContext attempt) throws IOException;

    /** The applications that the driver has started, by id. */
    abstract Map<String, RunStatus> children(Launch launch, AttemptContext attempt) throws IOException;

    /** A second copy of the driver's whole output, if this place keeps one. */
    Optional<LogSource> copyOfOutput(Launch launch, AttemptContext attempt) {
        return Optional.empty();
    }

    @Override
    public String stage(Work.Driver driver, AttemptContext attempt) throws IOException {
        Job job = attempt.newJob();
        Surroundings around = setUp(job, driver, attempt);
        DriverSpec spec = new DriverSpec(
                driver.mainClass(),
                driver.args(),
                around.files(),
                driver.preferOwnClasses(),
                driver.small(),
                driver.heapMb(),
                around.classPath());
        Optional.ofNullable(driver.spark()).ifPresent(spark -> spark.addTo(spec));
        attempt.folder().write(DriverSpec.SITE_FILE, DriverSite.of(around.site()));
        attempt.folder().write(DriverSpec.FILE, spec.fields().toBytes());
        job.setInputFormatClass(BlankInputFormat.class);
        job.setMapperClass(LauncherMapper.class);
        job.setOutputFormatClass(NullOutputFormat.class);
        job.setNumReduceTasks(0);
        return host.stage(new Work.MapReduce(job, Set.of(), true), attempt);
    }

    @Override
    public void submit(Launch launch, AttemptContext attempt) throws IOException {
        host.submit(launch, attempt);
    }

    @Override
    public Conclusion conclude(Launch launch, RunStatus end, AttemptContext attempt) throws IOException {
        Conclusion own = host.conclude(launch, end, attempt);
        FolderFiles files = new FolderFiles(attempt.folder());
        return DriverConclusion.of(
                attempt.folder(),
                Children.addTo(
                        own,
                        children(launch, attempt),
                        files,
                        attempt.job(),
                        new TaskStderr(attempt.cluster(), files)::addTo));
    }

    @Override
    public Failure unconcluded(Failure cause) {
        return RunOnceMarker.unconcluded(cause);
    }

    @Override
    public Outcome stop(Launch launch, AttemptContext attempt) throws IOException {
        Outcome soFar = host.stop(launch, attempt)
                .withChildren(children(launch, attempt).keySet());
        return DriverOutput.addIfReadable(soFar, attempt.folder());
    }

    @Override
    public LogSource output(Launch launch, AttemptContext attempt) {
        return new DriverOutput(attempt.folder(), attempt.job().outcome(), copyOfOutput(launch, attempt));
    }

    /** The request's files, and the operator's jars for the file systems that its arguments name. */
    static List<Artifact> filesOf(Work.Driver driver, AttemptContext attempt) throws IOException {
        List<Artifact> files = new ArrayList<>(driver.files());
        List<String> schemes =
                driver.fileSystems().stream().map(Location::scheme).toList();
        for (Path jar : attempt.cluster().jars().uploadExtra(schemes)) {
            files.add(new Artifact(Artifact.Kind.LIBRARY, jar.getName(), jar.toUri()));
        }
        return files;
    }
}
