package dev.bobbin.jobtype.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.MasterClass;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.jobtype.Work.MapReduce;
import dev.bobbin.jobtype.Work.Nothing;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.attempt.BlankInputFormat;
import dev.bobbin.tasks.ingest.Connectors;
import dev.bobbin.tasks.ingest.Handover;
import dev.bobbin.tasks.ingest.IngestMapper;
import dev.bobbin.tasks.ingest.Share;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Survey;
import dev.bobbin.tasks.ingest.remote.Connections;
import dev.bobbin.tasks.ingest.remote.Patience;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Outcome;
import dev.bobbin.tasks.protocol.IngestOrder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** Lists the source, compares it with the output and shares out what is left to do. */
final class Planner {
    static final String TASKS = "tasks";
    static final String FILES_TOTAL = "FILES_TOTAL";
    static final String BYTES_TOTAL = "BYTES_TOTAL";
    static final String FILES_WATCHED = "FILES_WATCHED";
    static final String WARNINGS = "warnings";

    // Planning holds one of the dispatcher's threads: a longer outage is left to the job's next attempt.
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final long SHORT_LIVED_WEIGHT = 4L << 30;

    private final IngestSpec spec;
    private final AttemptContext attempt;
    private final ServerAccess access;
    private final Location output;
    private final Mirror mirror;

    Planner(IngestSpec spec, AttemptContext attempt, ServerAccess access, Location output) throws IOException {
        this.spec = spec;
        this.attempt = attempt;
        this.access = access;
        this.output = output;
        this.mirror = Mirror.at(output.toPath(), attempt.conf());
    }

    /** Everything that the request selects, with what it is to become. */
    record Work(IngestOrder order, List<IngestFile> files, Markers markers, List<String> warnings) {
        long bytesToCopy() {
            return pending().mapToLong(IngestFile::size).sum();
        }

        Stream<IngestFile> pending() {
            return files.stream().filter(file -> file.outcome() == Outcome.PENDING);
        }
    }

    /** For the service's own calls. */
    static Connections connect(ServerAccess access, int connections) throws RemoteException {
        Duration patience = Collections.min(List.of(PATIENCE, access.retryFor()));
        return new Connections(Connectors.to(access), connections, Patience.forFirstLogin(access, patience));
    }

    Work findWork(ServerSettings.Server server, TimeWindow window) throws IOException, InterruptedException {
        if (mirror.status(output.toPath()).filter(FileStatus::isFile).isPresent()) {
            throw new JobException(
                    ErrorCode.OUTPUT_EXISTS, Texts.quote(output) + " is a file. Name a folder in outputPath.");
        }
        try (Connections connections = connect(access, spec.connections())) {
            Work work = list(connections);
            ClockProbe probe = new ClockProbe(connections, work.order.root, work.warnings::add);
            Sieve sieve = new Sieve(spec, attempt.job(), server, probe, work.markers, work.warnings::add);
            work.markers.warningOfContent().ifPresent(work.warnings::add);
            sieve.dropOutside(window, work.files);
            new Survey(mirror, work.order, new Runs(attempt.jobs())::removalBy).judge(work.files);
            sieve.holdBackUnfinished(work.files);
            return work;
        }
    }

    private Work list(Connections connections) throws IOException, InterruptedException {
        String home = connections.use(RemoteServer::home);
        String root = SourcePath.absolute(requireNonNull(spec.sourcePath()), home);
        String moveTo = spec.moveTo() == null ? "" : SourcePath.absolute(spec.moveTo(), home);
        SourceWalk.Tree tree = new SourceWalk(connections, access, spec, root, moveTo).walk(spec.connections());
        if (moveTo.equals(tree.root())) {
            throw JobException.invalid("moveTo is the folder that the files are in. Name another.");
        }
        IngestOrder order = new IngestOrder(
                Runs.of(attempt.job()),
                requireNonNull(spec.server()),
                tree.root(),
                output.toPath().toUri(),
                attempt.reserveScratch(mirror.ownFolder()).toUri(),
                Boolean.TRUE.equals(spec.overwrite()),
                requireNonNull(spec.afterCopy()),
                moveTo,
                System.currentTimeMillis());
        return new Work(order, tree.files(), tree.markers(), new ArrayList<>());
    }

    Plan setUp(Work work, Job job, IngestSettings settings, Set<TaskLibrary> libraries) throws IOException {
        List<IngestFile> shared = work.pending().toList();
        List<Share> shares = Shares.of(
                shared,
                attempt.capabilities().hasContainers() ? settings.bytesPerTask().asLongValue() : Long.MAX_VALUE,
                spec.connections(),
                requireNonNullElse(spec.maxBytesPerSecond(), 0L));
        List<IngestFile> settled = work.files().stream()
                .filter(file -> file.outcome() != Outcome.PENDING)
                .toList();
        Handover handover = new Handover(attempt.folder());
        handover.writePlan(work.order(), settled, shares);
        if (spec.marker() != null && spec.removesSources()) {
            handover.writeMarkers(work.markers().unneeded());
        }
        Map<String, String> notes = Map.of(
                TASKS, String.valueOf(shares.size()),
                FILES_TOTAL, String.valueOf(work.pending().count()),
                BYTES_TOTAL, String.valueOf(work.bytesToCopy()),
                FILES_WATCHED,
                        String.valueOf(work.pending()
                                .filter(file -> file.watchMillis() > 0)
                                .count()),
                WARNINGS, String.join("\n", work.warnings()));
        if (shares.isEmpty()) {
            return new Plan.Run(new Nothing(), notes);
        }
        access.addTo(job.getCredentials());
        configure(job, shares.size());
        long weight = shared.stream().mapToLong(Share::weight).sum();
        if (shares.size() == 1 && weight < SHORT_LIVED_WEIGHT && settings.headlessMaster()) {
            MasterClass.useHeadless(job.getConfiguration());
        }
        // Ciphers are several times slower without the JVM's optimising compiler.
        long limit = access.protocol() == ServerAccess.Protocol.FTP ? SHORT_LIVED_WEIGHT : SHORT_LIVED_WEIGHT / 64;
        return new Plan.Run(new MapReduce(job, libraries, weight < limit), notes);
    }

    private static void configure(Job job, int tasks) {
        job.setInputFormatClass(BlankInputFormat.class);
        job.setMapperClass(IngestMapper.class);
        job.setOutputFormatClass(NullOutputFormat.class);
        job.setNumReduceTasks(0);
        // A second copy of a task would exceed the connections claimed. A failed one is the next attempt's to redo.
        job.setSpeculativeExecution(false);
        job.setMaxMapAttempts(1);
        Configuration conf = job.getConfiguration();
        conf.setInt(BlankInputFormat.TASKS, tasks);

        conf.setBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, tasks == 1);
        if (tasks == 1) {
            // Hadoop runs a task in the master only if it asks for no more than the master has.
            conf.setInt(MRJobConfig.JOB_UBERTASK_MAXMAPS, 1);
            conf.setInt(
                    MRJobConfig.MAP_MEMORY_MB,
                    conf.getInt(MRJobConfig.MR_AM_VMEM_MB, MRJobConfig.DEFAULT_MR_AM_VMEM_MB));
            conf.setInt(MRJobConfig.MAP_CPU_VCORES, 1);
        }
    }
}
