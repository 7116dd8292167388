package dev.bobbin.tenant;

import static java.util.Objects.requireNonNull;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Decides which paths one tenant's jobs may read and write. Refusals are {@link JobException}s. */
public final class PathGrants {
    private static final String ALLOWED = "bobbin.paths.allowed";
    private static final String JARS_ALLOWED = "bobbin.jars.allowed";
    /** Holds each upload as TENANT/ID/NAME. */
    private static final String UPLOADS = "uploads-v1";

    /** Where Quarkus looks for the service's settings, passwords included, and where Linux shows its environment. */
    private static final List<String> SETTINGS_FILES = List.of(
            "/proc", ".env", "config/application.properties", "config/application.yaml", "config/application.yml");

    private final Hadoop hadoop;
    private final String user;
    private final PathRules rules;
    private final PathRules code;
    private final PathRules attachments;
    private final Location uploads;

    PathGrants(
            String tenant,
            TenantSettings tenants,
            PathSettings settings,
            JarPathSettings jarSettings,
            List<String> secretFiles,
            Hadoop hadoop) {
        this.hadoop = hadoop;
        TenantSettings.Team team = tenants.tenants().get(tenant);
        this.user = team == null ? Hadoop.serviceUser() : userOf(team);
        String pathsSetting = team == null ? ALLOWED : TenantSettings.setting(tenant, "paths");
        String jarsSetting = team == null ? JARS_ALLOWED : TenantSettings.setting(tenant, "jars");
        List<Location> allowed =
                new ArrayList<>(locate(pathsSetting, team == null ? settings.allowed() : team.paths(), user));
        if (team == null) {
            if (settings.allowed().isEmpty() && !hadoop.defaultFileSystem().isLocal()) {
                allowed.add(hadoop.defaultFileSystem());
            }
            allowed.addAll(locate("bobbin.paths.also-allowed", settings.alsoAllowed(), user));
            allowed.addAll(locate("bobbin.paths.standalone-folders", settings.standaloneFolders(), user));
        }
        List<Location> jars = locate(jarsSetting, team == null ? jarSettings.allowed() : team.jars(), user);

        List<Location> denied = new ArrayList<>(hadoop.privateLocations());
        denied.addAll(locate("bobbin.paths.denied", settings.denied(), Hadoop.serviceUser()));
        denied.addAll(locate("bobbin.paths.standalone-data", settings.standaloneData(), Hadoop.serviceUser()));
        Stream.concat(SETTINGS_FILES.stream(), secretFiles.stream())
                .forEach(file -> denied.add(Location.onDisk(Path.of(file.strip()))));
        List<Location> anybodysJars =
                new ArrayList<>(locate(JARS_ALLOWED, jarSettings.allowed(), Hadoop.serviceUser()));
        tenants.tenants().forEach((name, other) -> {
            denied.add(hadoop.workLocationOf(userOf(other)));
            anybodysJars.addAll(locate(TenantSettings.setting(name, "jars"), other.jars(), userOf(other)));
        });

        this.uploads = hadoop.workLocationOf(user).child(UPLOADS).child(tenant);
        this.rules = new PathRules(pathsSetting, allowed, denied, anybodysJars);
        this.code = new PathRules(jarsSetting, jars, denied, anybodysJars);
        this.attachments = new PathRules(
                pathsSetting + " or " + jarsSetting,
                Stream.concat(allowed.stream(), jars.stream()).toList(),
                denied,
                anybodysJars);
    }

    /** The root of each file system that has an allowed path. */
    public List<Location> fileSystems() {
        return rules.allowed().stream().map(Location::root).distinct().toList();
    }

    /** Those of {@link #fileSystems} that any of the texts mentions. */
    public List<Location> fileSystemsNamedIn(List<String> texts) {
        return fileSystems().stream()
                .filter(root ->
                        texts.stream().anyMatch(text -> text.contains(root.scheme() + "://" + root.authority())))
                .toList();
    }

    /** Reads and checks a path to read, without I/O. A glob must lie below an allowed prefix as it is written. */
    public Location admit(String text) {
        return admit(text, rules::check);
    }

    /** As {@link #admit}, for text to read, which alone may also be one of the tenant's uploads. */
    public Location admitInput(String text) {
        Location location = hadoop.locate(text, user);
        if (isAnotherTenantsUpload(location)) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    Texts.quote(location) + " is an upload that belongs to another tenant. Upload the file again for "
                            + Texts.quote(uploads.name()) + ", or send the job for that tenant.");
        }
        return isUpload(location) ? location : admit(text);
    }

    /** It goes by the path's form alone, and so does not reveal whether there is such a file. */
    private boolean isAnotherTenantsUpload(Location file) {
        List<String> names = file.names();
        int at = names.size() - 4;
        return at >= 0
                && names.get(at).equals(UPLOADS)
                && !names.get(at + 1).equals(uploads.name())
                && !rules.allows(file);
    }

    /** The tenant's folder of uploads. It is among Bobbin's working files, and so denied to every other use. */
    public Location uploads() {
        return uploads;
    }

    public boolean isUpload(Location file) {
        return uploads.contains(file)
                && file.names().size() == uploads.names().size() + 2
                && !file.parent().name().startsWith("_");
    }

    /** As {@link #resolvedRules}, for the tenant's uploads. */
    public PathRules uploadRules() {
        return resolved(new PathRules(rules.setting(), List.of(uploads), List.of(), List.of()));
    }

    /** As {@link #admit}, for a folder in which a job writes names of Bobbin's choosing. */
    public Location admitOutput(String text) {
        return admit(text, rules::checkWritable);
    }

    /** As {@link #admit}, for a folder that a job replaces, or in which it writes names that others choose. */
    public Location admitTree(String text) {
        return admit(text, rules::checkWritableTree);
    }

    /** As {@link #admit}, for a jar to run. */
    public Location admitCode(String text) {
        return admit(text, code::check);
    }

    /** As {@link #admit}, for a file or an archive that goes with a jar. */
    public Location admitAttachment(String text) {
        return admit(text, attachments::check);
    }

    /**
     * Checks, when a job is planned, where a path from {@link #admitOutput} really leads. It need not exist yet.
     *
     * @return the path with the symbolic links on the service's disk followed
     */
    public Location resolve(Location output) throws IOException {
        Location real = followLinks(output, ErrorCode.INVALID_REQUEST);
        resolvedRules().checkWritable(real, output);
        return real;
    }

    /** As {@link #resolve}, for a folder from {@link #admitTree}. */
    public Location resolveTree(Location folder) throws IOException {
        Location real = followLinks(folder, ErrorCode.INVALID_REQUEST);
        resolvedRules().checkWritableTree(real, folder);
        return real;
    }

    /** The rules for paths whose links have been followed, to check many of them without further I/O. */
    public PathRules resolvedRules() {
        return resolved(rules);
    }

    /** As {@link #resolvedRules}, for paths from {@link #admitCode}. */
    public PathRules codeRules() {
        return resolved(code);
    }

    /** As {@link #resolvedRules}, for paths from {@link #admitAttachment}. */
    public PathRules attachmentRules() {
        return resolved(attachments);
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

    private Location admit(String text, BiConsumer<Location, Location> check) {
        Location location = hadoop.locate(text, user);
        check.accept(location, location);
        return location;
    }

    private static PathRules resolved(PathRules asConfigured) {
        return asConfigured.withAliases(prefix -> {
            try {
                return followLinks(prefix, ErrorCode.INVALID_REQUEST);
            } catch (IOException | JobException e) {
                // Nothing can be reached through a prefix that leads nowhere.
                return prefix;
            }
        });
    }

    private static String userOf(TenantSettings.Team team) {
        return team.runAs().map(String::strip).orElseGet(Hadoop::serviceUser);
    }

    private List<Location> locate(String setting, Optional<List<String>> prefixes, String owner) {
        try {
            return prefixes.orElse(List.of()).stream()
                    .map(prefix -> hadoop.locate(prefix.strip(), owner))
                    .toList();
        } catch (JobException e) {
            throw new IllegalArgumentException("Fix " + setting + ": " + e.getMessage(), e);
        }
    }
}
