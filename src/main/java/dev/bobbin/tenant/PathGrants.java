package dev.bobbin.tenant;

import static java.util.Objects.requireNonNull;

import dev.bobbin.hadoop.Hadoop;
import dev.bobbin.hadoop.Location;
import dev.bobbin.job.ErrorCode;
import dev.bobbin.job.JobException;
import dev.bobbin.job.Texts;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides which paths jobs may read and write. Refusals are {@link JobException}s. */
@Singleton
public final class PathGrants {
    /** Where Quarkus looks for the service's settings, passwords included, and where Linux shows its environment. */
    private static final List<String> SETTINGS_FILES =
            List.of("/proc", ".env", "config/application.properties", "config/application.yaml", "config/application.yml");

    private final Hadoop hadoop;
    private final PathRules rules;

    public PathGrants(PathSettings settings, Hadoop hadoop) {
        this.hadoop = hadoop;
        List<Location> allowed = new ArrayList<>(locate("allowed", settings.allowed()));
        if (settings.allowed().isEmpty() && !hadoop.defaultFileSystem().isLocal()) {
            allowed.add(hadoop.defaultFileSystem());
        }
        allowed.addAll(locate("also-allowed", settings.alsoAllowed()));
        List<Location> denied = new ArrayList<>(hadoop.privateLocations());
        denied.addAll(locate("denied", settings.denied()));
        SETTINGS_FILES.forEach(file -> denied.add(Location.onDisk(Path.of(file))));
        this.rules = new PathRules(allowed, denied);
    }

    /** Reads and checks a request's path, without I/O. A glob must lie below an allowed prefix as it is written. */
    public Location admit(String text) {
        Location location = hadoop.locate(text);
        rules.check(location, location);
        return location;
    }

    /** As {@link #admit}, for a folder in which a job writes names that others choose. */
    public Location admitTree(String text) {
        Location folder = admit(text);
        rules.checkHoldsNothingDenied(folder, folder);
        return folder;
    }

    /**
     * Checks, when a job is planned, where a path really leads. It need not exist yet.
     *
     * @return the path with the symbolic links on the service's disk followed
     */
    public Location resolve(Location location) throws IOException {
        Location real = followLinks(location, ErrorCode.INVALID_REQUEST);
        resolvedRules().check(real, location);
        return real;
    }

    /** As {@link #resolve}, for a folder from {@link #admitTree}. */
    public Location resolveTree(Location folder) throws IOException {
        Location real = resolve(folder);
        resolvedRules().checkHoldsNothingDenied(real, folder);
        return real;
    }

    /** The rules for paths whose links have been followed, to check many of them without further I/O. */
    public PathRules resolvedRules() {
        return rules.withAliases(prefix -> {
            try {
                return followLinks(prefix, ErrorCode.INVALID_REQUEST);
            } catch (IOException | JobException e) {
                // Nothing can be reached through a prefix that leads nowhere.
                return prefix;
            }
        });
    }

    /** Follows the links in as much of a local path as exists. Hadoop's other file systems have links turned off. */
    public static Location followLinks(Location location, ErrorCode ifBroken) throws IOException {
        if (!location.isLocal()) {
            return location;
        }
        Path file = location.toFile();
        Path existing = file;
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = requireNonNull(existing.getParent());
        }
        if (!Files.exists(existing)) {
            throw new JobException(
                    ifBroken,
                    Texts.quote(Location.onDisk(existing))
                            + " is a symbolic link that leads nowhere. Repair or remove it.");
        }
        return Location.onDisk(existing.toRealPath().resolve(existing.relativize(file)));
    }

    private List<Location> locate(String setting, Optional<List<String>> prefixes) {
        try {
            return prefixes.orElse(List.of()).stream()
                    .map(prefix -> hadoop.locate(prefix.strip()))
                    .toList();
        } catch (JobException e) {
            throw new IllegalArgumentException("Fix bobbin.paths." + setting + ": " + e.getMessage(), e);
        }
    }
}
