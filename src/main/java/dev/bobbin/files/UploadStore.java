package dev.bobbin.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.ByteStreams;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.tenant.Tenant;
import jakarta.inject.Singleton;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * The files that tenants have uploaded, each as {@code ID/NAME} in its tenant's folder. That lies among Bobbin's working
 * files, so no grant can make an upload code. Every call acts as the tenant's Hadoop user.
 */
@Singleton
public final class UploadStore {
    static final Pattern ID = Pattern.compile("[0-9a-f]{32}");
    /** Starts the name of a folder whose file is still arriving. */
    static final String DRAFT = "_";

    private static final int MAX_FILES = 10_000;
    private static final int MAX_NAME_BYTES = 200;
    private static final FsPermission OWNER_ONLY = FsPermission.createImmutable((short) 0700);

    /** A stored file. Its path is for a word count's {@code inputPaths}. */
    public record Upload(String uploadId, Location path, long size, Instant expireTime) {}

    /** What a tenant may upload now and, if they were asked for, the files that it has. */
    public record Room(
            long maxSize, long freeSize, @Nullable List<Upload> uploads) {}

    private final UploadSettings settings;
    private final Hadoop hadoop;
    private final Users users;

    UploadStore(UploadSettings settings, Hadoop hadoop, Users users) {
        this.settings = settings;
        this.hadoop = hadoop;
        this.users = users;
    }

    public Room roomOf(Tenant tenant, boolean withFiles) throws IOException {
        return asUserOf(
                tenant,
                () -> new Room(
                        settings.maxSize().asLongValue(),
                        Math.max(0, freeSize(tenant)),
                        withFiles ? uploadsOf(tenant) : null));
    }

    private List<Upload> uploadsOf(Tenant tenant) throws IOException {
        return filesOf(tenant).stream()
                .map(file -> new Upload(
                        file.getPath().getParent().getName(),
                        Location.of(file.getPath()),
                        file.getLen(),
                        Instant.ofEpochMilli(file.getModificationTime()).plus(settings.lifetime())))
                .filter(upload -> !upload.uploadId().startsWith(DRAFT))
                .sorted(Comparator.comparing(Upload::expireTime))
                .toList();
    }

    /** With those that are still arriving. */
    List<FileStatus> filesOf(Tenant tenant) throws IOException {
        FileSystem fs = fileSystemOf(tenant);
        List<FileStatus> files = new ArrayList<>();
        for (FileStatus folder : childrenOf(fs, tenant.paths().uploads().toPath())) {
            if (folder.isDirectory()) {
                files.addAll(childrenOf(fs, folder.getPath()));
            }
        }
        return files;
    }

    /** Any replica may rename or delete a folder meanwhile. */
    private static List<FileStatus> childrenOf(FileSystem fs, Path folder) throws IOException {
        try {
            return List.of(fs.listStatus(folder));
        } catch (FileNotFoundException gone) {
            return List.of();
        }
    }

    /**
     * Stores all of {@code content} or nothing.
     *
     * @param declaredSize lets a file that is too large be refused before it is read; 0 if it is not known
     * @param key if given, the same name and content get the same path again
     */
    public Upload store(Tenant tenant, String name, long declaredSize, @Nullable String key, InputStream content)
            throws IOException {
        if (settings.maxSize().asLongValue() == 0) {
            throw new JobException(
                    ErrorCode.FORBIDDEN, "Uploads are turned off. Ask the operator to raise bobbin.uploads.max-size.");
        }
        String fileName = safeName(name);
        return asUserOf(tenant, () -> {
            long free = freeSize(tenant);
            checkFits(declaredSize, free);
            String random = UUID.randomUUID().toString().replace("-", "");
            Location draft = tenant.paths().uploads().child(DRAFT + random);
            FileSteps steps = FileSteps.on(hadoop.conf());
            try {
                fileSystemOf(tenant).mkdirs(draft.toPath(), OWNER_ONLY);
                OutputStream file = steps.create(draft.child(fileName));
                HashingOutputStream hashed = new HashingOutputStream(Hashing.sha256(), file);
                long size;
                try (OutputStream out = key == null ? file : hashed) {
                    long most = Math.min(settings.maxSize().asLongValue(), free);
                    size = ByteStreams.copy(ByteStreams.limit(content, most + 1), out);
                }
                checkFits(size, free);
                // Others may have arrived meanwhile, at any replica.
                checkFits(size, freeSize(tenant) + size);
                String id = key == null ? random : idOf(key, fileName, hashed);
                return keep(tenant, draft.child(fileName), id, size);
            } catch (IOException | RuntimeException e) {
                try {
                    steps.delete(draft);
                } catch (IOException leftToTheSweep) {
                    e.addSuppressed(leftToTheSweep);
                }
                throw e;
            }
        });
    }

    /** Says whether there was such an upload. */
    public boolean delete(Tenant tenant, String id) throws IOException {
        return ID.matcher(id).matches()
                && asUserOf(
                        tenant,
                        () -> fileSystemOf(tenant)
                                .delete(tenant.paths().uploads().child(id).toPath(), true));
    }

    FileSystem fileSystemOf(Tenant tenant) throws IOException {
        return tenant.paths().uploads().toPath().getFileSystem(hadoop.conf());
    }

    <T> T asUserOf(Tenant tenant, FileFaults.Calls<T> calls) throws IOException {
        return users.as(tenant.runAs(), () -> FileFaults.explain(tenant.paths().uploads(), ErrorCode.FORBIDDEN, calls));
    }

    /** Its lifetime runs from the file's time. */
    private Upload keep(Tenant tenant, Location draft, String id, long size) throws IOException {
        FileSteps steps = FileSteps.on(hadoop.conf());
        Location file = tenant.paths().uploads().child(id).child(draft.name());
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        if (steps.status(file).isEmpty()) {
            steps.rename(draft.parent(), file.parent());
        } else {
            steps.delete(draft.parent());
        }
        fileSystemOf(tenant).setTimes(file.toPath(), now.toEpochMilli(), -1);
        return new Upload(id, file, size, now.plus(settings.lifetime()));
    }

    private long freeSize(Tenant tenant) throws IOException {
        long total = settings.maxTotal().asLongValue();
        try {
            ContentSummary used = fileSystemOf(tenant)
                    .getContentSummary(tenant.paths().uploads().toPath());
            return used.getFileCount() > MAX_FILES ? Long.MIN_VALUE / 2 : total - used.getLength();
        } catch (FileNotFoundException noneYet) {
            return total;
        }
    }

    private void checkFits(long size, long free) {
        if (size > settings.maxSize().asLongValue()) {
            throw new JobException(
                    ErrorCode.REQUEST_TOO_LARGE,
                    "An upload may have at most " + settings.maxSize().asLongValue()
                            + " bytes. Compress the file, or ask the operator to raise bobbin.uploads.max-size.");
        }
        if (size > free) {
            throw new JobException(
                    ErrorCode.REQUEST_TOO_LARGE,
                    "A tenant's uploads may have at most " + settings.maxTotal().asLongValue() + " bytes in "
                            + MAX_FILES
                            + " files. Let some expire, delete some (GET /api/uploads?list=true has their ids for DELETE /api/uploads/ID),"
                            + " or ask the operator to raise bobbin.uploads.max-total.");
        }
    }

    private static String idOf(String key, String name, HashingOutputStream content) {
        return Hashing.sha256()
                .hashString(content.hash() + "/" + name + "/" + key, UTF_8)
                .toString()
                .substring(0, 32);
    }

    /** The last name of a path, made fit for any file system. Its end is kept, which says what kind of file it is. */
    static String safeName(String given) {
        String name = given.substring(Math.max(given.lastIndexOf('/'), given.lastIndexOf('\\')) + 1)
                .replaceAll("[:\\p{Cc}\\p{Cs}]", "-");
        name = name.substring(name.offsetByCodePoints(
                0, Math.max(0, name.codePointCount(0, name.length()) - MAX_NAME_BYTES)));
        while (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            name = name.substring(name.offsetByCodePoints(0, 1));
        }
        name = name.replaceFirst("^[._]+", "");
        return name.isEmpty() ? "upload" : name;
    }
}
