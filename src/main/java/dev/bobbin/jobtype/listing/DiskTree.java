package dev.bobbin.jobtype.listing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tenant.PathGrants;
import dev.bobbin.tenant.PathRules;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;

/** The service's disk. Hadoop's listing would follow links unseen, and drop the names that it cannot decode. */
final class DiskTree implements Tree {
    private static final long BLOCK_SIZE = 32 << 20;

    private final PathRules rules;

    DiskTree(PathRules rules) {
        this.rules = rules;
    }

    @Override
    public Optional<ListedPath> find(Location location) throws IOException {
        Location real = PathGrants.followLinks(location, ErrorCode.INPUT_NOT_FOUND);
        rules.check(real, location);
        Path file = real.toFile();
        // Not Files.exists, which takes a folder that may not be entered for an empty one.
        if (Files.isRegularFile(requireNonNullElse(file.getParent(), file)) || Files.notExists(file)) {
            return Optional.empty();
        }
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        if (attributes.isOther()) {
            throw new JobException(
                    ErrorCode.INPUT_UNREADABLE,
                    Texts.quote(location) + " is a pipe, a socket or a device. Name a file or a folder.");
        }
        return Optional.of(entry(location, real, attributes));
    }

    @Override
    public List<ListedPath> children(ListedPath folder, Predicate<String> wanted) throws IOException {
        List<ListedPath> children = new ArrayList<>();
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(folder.real().toFile())) {
            for (Path file : files) {
                String name = file.getFileName().toString();
                if (wanted.test(name)) {
                    checkDecoded(folder, file, name);
                    child(folder, file, name).ifPresent(children::add);
                }
            }
        } catch (DirectoryIteratorException e) {
            throw requireNonNull(e.getCause());
        }
        return children;
    }

    private Optional<ListedPath> child(ListedPath folder, Path file, String name) throws IOException {
        Location shown = folder.shown().child(name);
        BasicFileAttributes attributes;
        try {
            attributes = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        } catch (NoSuchFileException deletedSinceListing) {
            return Optional.empty();
        }
        if (attributes.isSymbolicLink()) {
            return find(shown);
        }
        Location real =
                folder.shown().equals(folder.real()) ? shown : folder.real().child(name);
        return attributes.isOther() ? Optional.empty() : Optional.of(entry(shown, real, attributes));
    }

    private ListedPath entry(Location shown, Location real, BasicFileAttributes attributes) throws IOException {
        if (attributes.isRegularFile() && !Files.isReadable(real.toFile()) && !rules.denies(real)) {
            throw new AccessDeniedException(shown.toString(), null, "not readable");
        }
        return new ListedPath(
                shown,
                real,
                new FileStatus(
                        attributes.size(),
                        attributes.isDirectory(),
                        1,
                        BLOCK_SIZE,
                        attributes.lastModifiedTime().toMillis(),
                        real.toPath()));
    }

    /** Java can list a name that is not in the locale's charset, but cannot open it again from text. */
    private static void checkDecoded(ListedPath folder, Path file, String name) {
        try {
            if (file.resolveSibling(name).equals(file)) {
                return;
            }
        } catch (InvalidPathException e) {
            // Refused below.
        }
        throw new JobException(
                ErrorCode.INPUT_UNREADABLE,
                "The name of " + Texts.quote(name) + " in " + Texts.quote(folder.shown()) + " is not valid "
                        + System.getProperty("sun.jnu.encoding")
                        + ". Rename it, or run the service in a locale that matches it.");
    }
}
