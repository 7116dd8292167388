package dev.bobbin.jobtype.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.security.JobAccess;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.NeedsContainers;
import dev.bobbin.jobtype.OutputFile;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.request.InputFrom;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.ingest.CopyProgress;
import dev.bobbin.tasks.ingest.Handover;
import dev.bobbin.tasks.ingest.OutputFaults;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.protocol.AfterCopy;
import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tenant.Tenant;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;

/** Mirrors a tree on an FTP or SFTP server into a folder of any allowed file system. */
@Singleton
public final class IngestJobType implements JobType<IngestSpec> {
    static final String NAME = InputFrom.SOURCE_TYPE;

    private static final int DEFAULT_CONNECTIONS = 8;
    private static final Duration MAX_AGE = Duration.ofDays(36_500);

    private final Servers servers;
    private final IngestSettings settings;

    public IngestJobType(ServerSettings servers, IngestSettings settings) {
        this.servers = new Servers(servers);
        this.settings = settings;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<IngestSpec> specClass() {
        return IngestSpec.class;
    }

    @Override
    public IngestSpec admit(IngestSpec spec, Tenant tenant) {
        String name = required("server", spec.server(), "a configured server's name");
        tenant.checkServer(name);
        ServerSettings.Server server = servers.named(name);
        String source = required("sourcePath", spec.sourcePath(), "a folder or a file on the server");
        String output = required("outputPath", spec.outputPath(), "the folder to copy into");
        AfterCopy afterCopy = requireNonNullElse(spec.afterCopy(), AfterCopy.KEEP);
        Duration minAge = requireNonNullElse(spec.minAge(), spec.usualMinAge());
        int connections = requireNonNullElse(spec.maxConnections(), DEFAULT_CONNECTIONS);
        check(
                (afterCopy == AfterCopy.MOVE) == (spec.moveTo() != null),
                "Give afterCopy 'move' and moveTo together, or neither.");
        check(!minAge.isNegative() && minAge.compareTo(MAX_AGE) <= 0, "minAge must be between zero and 100 years.");
        check(connections > 0, "maxConnections must be at least 1.");
        check(
                requireNonNullElse(spec.maxBytesPerSecond(), 1L) > 0,
                "maxBytesPerSecond must be at least 1. Leave it out for no limit.");
        IngestSpec admitted = new IngestSpec(
                spec.server(),
                SourcePath.admit("sourcePath", source, server.charset()),
                tenant.paths().admitTree(output).toString(),
                spec.include(),
                spec.exclude(),
                minAge,
                Boolean.TRUE.equals(spec.overwrite()),
                Math.min(connections, server.maxConnections()),
                spec.maxBytesPerSecond(),
                afterCopy,
                spec.moveTo() == null ? null : SourcePath.admit("moveTo", spec.moveTo(), server.charset()),
                spec.isDryRun(),
                spec.marker(),
                spec.modifiedSince(),
                spec.modifiedBefore(),
                Boolean.TRUE.equals(spec.followLinks()),
                spec.leastFiles());
        check(admitted.leastFiles() >= 0, "minFiles cannot be negative.");
        check(!Objects.equals(admitted.sourcePath(), admitted.moveTo()), "moveTo must differ from sourcePath.");
        check(
                !admitted.output().names().contains("_bobbin"),
                "A folder named _bobbin is ingest's own. Use another outputPath.");
        requireNonNull(admitted.selection());
        requireNonNull(admitted.markers());
        requireNonNull(TimeWindow.of(admitted, ZonedDateTime.now(settings.timeZone())));
        return admitted;
    }

    /** Its folder also holds other jobs' files, and whatever else was there. */
    @Override
    public void listOutput(JobState job, Location folder, Configuration conf, Consumer<OutputFile> visitor)
            throws IOException {
        JsonNode manifest = job.outcome().details().get("manifestPath");
        if (manifest != null) {
            Manifest.readBrought(
                    Mirror.at(folder.toPath(), conf),
                    Location.parse(manifest.asText()).toPath(),
                    entry -> visitor.accept(
                            new OutputFile(requireNonNull(entry.target()), entry.size(), entry.copyTime())));
        }
    }

    private static String required(String field, @Nullable String value, String meaning) {
        if (value == null) {
            throw JobException.invalid("An " + NAME + " request needs " + field + ": " + meaning + ".");
        }
        return value;
    }

    private static void check(boolean holds, String message) {
        if (!holds) {
            throw JobException.invalid(message);
        }
    }

    @Override
    public Map<String, Object> sampleResult(IngestSpec spec) {
        return Map.of("outputPath", spec.output(), "manifestPath", spec.output().child("manifest"));
    }

    @Override
    public Optional<Claim> claim(IngestSpec spec, Tenant tenant, Map<String, String> conf) {
        int capacity = servers.named(requireNonNull(spec.server())).maxConnections();
        return Optional.of(
                new Claim("connections to " + spec.server(), Math.min(spec.connections(), capacity), capacity));
    }

    @Override
    public Plan plan(IngestSpec spec, AttemptContext attempt) throws IOException {
        // First, so that the server is not listed again and again while YARN is away.
        Job job = attempt.newJob();
        attempt.tenant().checkServer(requireNonNull(spec.server()));
        Location output = attempt.tenant().paths().resolveTree(spec.output());
        boolean dryRun = spec.isDryRun();
        check(
                dryRun || !output.isLocal() || attempt.capabilities().seesServiceDisk(),
                "The cluster's nodes cannot write to the service's disk. Set engine to 'local', or use another outputPath.");
        ServerAccess access = accessFor(spec);
        try {
            Planner planner = new Planner(spec, attempt, access, output);
            Planner.Work work = planner.findWork(
                    servers.named(requireNonNull(spec.server())),
                    TimeWindow.of(spec, attempt.job().submission().nominalTime(settings.timeZone())));
            if (dryRun) {
                return new Plan.Done(Concluder.preview(spec, work));
            }
            long localLimit = settings.localBytes(attempt.cluster());
            if (!attempt.capabilities().hasContainers() && work.bytesToCopy() > localLimit) {
                throw NeedsContainers.refusal(
                        ErrorCode.INPUT_TOO_LARGE,
                        "There are " + work.bytesToCopy() + " bytes to copy, and the local engine takes " + localLimit
                                + ". Use the yarn engine, or ask the operator to raise bobbin.local.max-input.");
            }
            Set<TaskLibrary> libraries = EnumSet.of(TaskLibrary.FTP);
            libraries.addAll(JobAccess.grant(job, attempt.conf(), List.of(output)));
            return planner.setUp(work, job, settings, libraries);
        } catch (RemoteException e) {
            JobError error = new JobError(ErrorCode.TRANSFER_FAILED, String.valueOf(e.getMessage()));
            return new Plan.Done(Conclusion.failed(
                    new Failure(error, e.isPassing() ? Failure.Kind.PASSING : Failure.Kind.PERMANENT, "")));
        } catch (TaskException e) {
            throw asJobException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while listing " + access);
        }
    }

    @Override
    public Map<String, Long> liveCounters(IngestSpec spec, AttemptContext attempt) throws IOException {
        CopyProgress progress = CopyProgress.read(attempt.folder());
        Map<String, Long> counters = new LinkedHashMap<>(Concluder.totals(attempt));
        counters.put(Report.FILES_COPIED, progress.files);
        counters.put(Report.BYTES_COPIED, progress.bytes);
        return counters;
    }

    @Override
    public Conclusion conclude(IngestSpec spec, AttemptContext attempt, Conclusion run) throws IOException {
        try {
            return new Concluder(spec, attempt).conclude(run, settings.maxFiles(), () -> accessFor(spec));
        } catch (TaskException e) {
            throw asJobException(e);
        } catch (IOException e) {
            if (OutputFaults.isPermanent(e)) {
                throw new JobException(ErrorCode.FORBIDDEN, OutputFaults.describe(e), e);
            }
            throw e;
        }
    }

    /** Each file was published by its task, as soon as it was whole. What is left is to make the files this job's. */
    @Override
    public List<String> publish(IngestSpec spec, AttemptContext attempt, Outcome outcome) throws IOException {
        // The grants may have been narrowed since the job was planned.
        requireNonNull(attempt.tenant().paths().resolveTree(spec.output()));
        Mirror mirror = Mirror.at(new Path(new Handover(attempt.folder()).order().output), attempt.conf());
        Optional<String> deed = Manifest.deedIn(
                mirror,
                Manifest.path(mirror, attempt.job(), attempt.job().attempts().size()));
        if (deed.isPresent() && !Ownership.seal(mirror, deed.get())) {
            throw new JobException(
                    ErrorCode.INPUT_NOT_FOUND,
                    "The record of this job's files has gone from " + Texts.quote(Location.of(mirror.ownFolder()))
                            + ". What was copied stays, and passes to the next ingest that succeeds. Rerun this one.");
        }
        return List.of();
    }

    private ServerAccess accessFor(IngestSpec spec) {
        return servers.access(requireNonNull(spec.server()), settings.maxFiles());
    }

    static JobException asJobException(TaskException e) {
        return new JobException(ErrorCode.valueOf(e.code()), String.valueOf(e.getMessage()), e);
    }
}
