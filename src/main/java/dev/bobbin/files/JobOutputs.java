package dev.bobbin.files;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Splitter;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.jobtype.OutputFile;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.JobState;
import dev.bobbin.tenant.PathGrants;
import dev.bobbin.tenant.Tenants;
import jakarta.inject.Singleton;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Seekable;
import org.jspecify.annotations.Nullable;

/**
 * Reads what ended jobs have made, as their tenant's Hadoop user and within its present grants. Only files that the job's
 * type names as the job's own are opened, so no name from a caller ever becomes a path.
 */
@Singleton
public final class JobOutputs {
    private static final int PAGE_SIZE = 1_000;

    /** Some of a job's files, sorted by name. */
    public record Listing(
            JobId jobId,
            String outputPath,
            List<OutputFile> files,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            String nextCursor) {}

    /** A file that is still as its job left it. */
    public record Found(OutputFile file, Location location, Instant modifiedTime) {}

    private final JobTypes types;
    private final Tenants tenants;
    private final Hadoop hadoop;
    private final Users users;

    JobOutputs(JobTypes types, Tenants tenants, Hadoop hadoop, Users users) {
        this.types = types;
        this.tenants = tenants;
        this.hadoop = hadoop;
        this.users = users;
    }

    /** The files whose names come after {@code cursor}. */
    public Listing list(JobState job, String cursor) throws IOException {
        TreeMap<String, OutputFile> first = new TreeMap<>();
        visit(job, file -> {
            if (file.name().compareTo(cursor) > 0) {
                first.put(file.name(), file);
                if (first.size() > PAGE_SIZE + 1) {
                    first.pollLastEntry();
                }
            }
        });
        List<OutputFile> page = first.values().stream().limit(PAGE_SIZE).toList();
        return new Listing(
                job.id(),
                folderOf(job).toString(),
                page,
                first.size() > PAGE_SIZE ? page.get(PAGE_SIZE - 1).name() : null);
    }

    public Found find(JobState job, String name) throws IOException {
        List<OutputFile> named = new ArrayList<>();
        visit(job, file -> {
            if (file.name().equals(name)) {
                named.add(file);
            }
        });
        if (named.isEmpty()) {
            throw new FileNotFoundException(
                    "The job has made no file " + Texts.quote(name) + ". `bobbin output " + job.id() + "` lists them.");
        }
        return check(job, named.get(0));
    }

    /** The stream is the caller's to close. */
    public InputStream open(JobState job, Found found, long offset) throws IOException {
        return asOwnerOf(job, () -> {
            InputStream in = FileSteps.on(hadoop.conf()).open(found.location());
            try {
                if (offset > 0) {
                    ((Seekable) in).seek(offset);
                }
                return in;
            } catch (IOException e) {
                in.close();
                throw e;
            }
        });
    }

    void visit(JobState job, Consumer<OutputFile> visitor) throws IOException {
        Location folder = folderOf(job);
        asOwnerOf(job, () -> {
            grantsOf(job).resolvedRules().check(PathGrants.followLinks(folder, ErrorCode.FORBIDDEN), folder);
            Optional<JobType<?>> type = types.find(job.request().type());
            if (type.isPresent()) {
                type.get().listOutput(job, folder, hadoop.conf(), visitor);
            }
            return folder;
        });
    }

    /** For a file that {@link #visit} has shown. */
    Found check(JobState job, OutputFile file) throws IOException {
        return asOwnerOf(job, () -> {
            Location folder = PathGrants.followLinks(folderOf(job), ErrorCode.FORBIDDEN);
            Location location = below(folder, file.name());
            if (!PathGrants.followLinks(location, ErrorCode.FORBIDDEN).equals(location)) {
                throw new JobException(
                        ErrorCode.FORBIDDEN, Texts.quote(location) + " is now a symbolic link, which is never served.");
            }
            grantsOf(job).resolvedRules().check(location, location);
            FileStatus now = FileSteps.on(hadoop.conf())
                    .status(location)
                    .filter(FileStatus::isFile)
                    .orElseThrow(
                            () -> new FileNotFoundException(Texts.quote(location) + " has been deleted or moved."));
            Instant time = Instant.ofEpochMilli(now.getModificationTime());
            if (now.getLen() != file.size() || !time.equals(requireNonNullElse(file.modifiedTime(), time))) {
                throw new JobException(
                        ErrorCode.CONFLICT,
                        Texts.quote(location) + " has changed since the job ended. Ask the job that replaced it.");
            }
            return new Found(file, location, time);
        });
    }

    /** A job's list of its files lies in its output, where others may be able to write. */
    private static Location below(Location folder, String name) throws FileNotFoundException {
        Location location = folder;
        try {
            for (String part : Splitter.on('/').split(name)) {
                location = location.child(part);
            }
            return location;
        } catch (IllegalArgumentException e) {
            throw new FileNotFoundException(Texts.quote(name) + " is not a file in the job's folder.");
        }
    }

    private static Location folderOf(JobState job) throws FileNotFoundException {
        if (!job.status().isFinal()) {
            throw new JobException(
                    ErrorCode.CONFLICT,
                    "The job is still " + job.status() + ". Its output can be read once it has ended.");
        }
        String folder = job.outcome().outputPath();
        if (folder == null) {
            throw new FileNotFoundException(
                    job.status() == JobStatus.SUCCEEDED
                            ? "A " + job.request().type() + " job has no output folder that Bobbin knows of."
                            : "The job ended as " + job.status() + ", and has no output.");
        }
        return Location.parse(folder);
    }

    private PathGrants grantsOf(JobState job) {
        return tenants.named(job.id().tenant()).paths();
    }

    private <T> T asOwnerOf(JobState job, FileFaults.Calls<T> calls) throws IOException {
        Location folder = folderOf(job);
        return users.as(
                tenants.named(job.id().tenant()).runAs(), () -> FileFaults.explain(folder, ErrorCode.FORBIDDEN, calls));
    }
}
