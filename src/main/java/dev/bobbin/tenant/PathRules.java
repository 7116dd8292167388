package dev.bobbin.tenant;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The allowed and the denied prefixes. It compares names and does no I/O. */
public final class PathRules {
    private static final String SNAPSHOTS = ".snapshot";

    private final String setting;
    private final List<Location> allowed;
    private final List<Location> denied;
    private final List<Location> readOnly;

    /** {@code setting} is the one that refusals tell the user to have extended. */
    PathRules(String setting, List<Location> allowed, List<Location> denied, List<Location> readOnly) {
        this.setting = setting;
        this.allowed = List.copyOf(allowed);
        this.denied = List.copyOf(denied);
        this.readOnly = List.copyOf(readOnly);
    }

    List<Location> allowed() {
        return allowed;
    }

    public String setting() {
        return setting;
    }

    public boolean allows(Location location) {
        return allowed.stream().anyMatch(prefix -> prefix.contains(location)) && !denies(location);
    }

    /** Whether a path is private to Bobbin or Hadoop, or denied by the operator. */
    public boolean denies(Location location) {
        List<String> names = liveNames(location);
        // HDFS serves every file a second time below /.reserved, by path or by inode number.
        return (!names.isEmpty() && names.get(0).equals(".reserved"))
                || names.stream().anyMatch(name -> name.startsWith("_bobbin-") || name.equals(".staging"))
                || denied.stream().anyMatch(prefix -> mayMeet(prefix, location) && startsWith(names, prefix.names()));
    }

    /** Refuses {@code real} as FORBIDDEN, speaking only of {@code asked}, the path that led to it. */
    public void check(Location real, Location asked) {
        String subject = subject(real, asked);
        if (allowed.stream().noneMatch(prefix -> prefix.contains(real))) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    subject + "outside the paths that jobs may use " + Texts.cap(allowed.toString(), 500)
                            + ". Use one of those, or ask the operator to extend " + setting + ".");
        }
        if (denies(real)) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    subject + "among the working files of Bobbin or Hadoop, or in bobbin.paths.denied."
                            + " Use another path.");
        }
    }

    void checkWritable(Location real, Location asked) {
        check(real, asked);
        if (readOnly.stream().anyMatch(prefix -> mayHold(prefix, real))) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    subject(real, asked)
                            + "in bobbin.jars.allowed or a tenant's jars, where jobs cannot write. Use another path.");
        }
    }

    /** For a folder in which a job may write or replace anything. */
    void checkWritableTree(Location real, Location asked) {
        checkWritable(real, asked);
        if (denied.stream().anyMatch(prefix -> mayHold(real, prefix))) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    Texts.quote(asked) + " holds working files of Bobbin or Hadoop, or a path in bobbin.paths.denied."
                            + " Use a folder of the job's own below it.");
        }
        if (readOnly.stream().anyMatch(prefix -> mayHold(real, prefix))) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    Texts.quote(asked)
                            + " holds a path in bobbin.jars.allowed or a tenant's jars, where jobs cannot write."
                            + " Use a folder of the job's own below it.");
        }
    }

    PathRules withAliases(UnaryOperator<Location> alias) {
        return new PathRules(
                setting, withAliases(allowed, alias), withAliases(denied, alias), withAliases(readOnly, alias));
    }

    private static List<Location> withAliases(List<Location> prefixes, UnaryOperator<Location> alias) {
        return Stream.concat(prefixes.stream(), prefixes.stream().map(alias))
                .distinct()
                .toList();
    }

    private static String subject(Location real, Location asked) {
        return Texts.quote(asked) + (real.equals(asked) ? " is " : " leads, by a symbolic link, to a path ");
    }

    private static boolean mayHold(Location folder, Location other) {
        return mayMeet(folder, other) && startsWith(other.names(), folder.names());
    }

    /** One cluster answers to many hosts and schemes, so a denial holds for all of them. A bucket has one name. */
    private static boolean mayMeet(Location one, Location other) {
        boolean uniquelyNamed = one.isLocal() || one.isS3() || other.isLocal() || other.isS3();
        return !uniquelyNamed || one.isOnFileSystemOf(other);
    }

    /** {@code /a/.snapshot/monday/b} shows {@code /a/b}. */
    private static List<String> liveNames(Location location) {
        List<String> names = location.names();
        int at = names.indexOf(SNAPSHOTS);
        return at < 0
                ? names
                : Stream.concat(names.stream().limit(at), names.stream().skip(at + 2L))
                        .toList();
    }

    private static boolean startsWith(List<String> names, List<String> prefix) {
        return names.size() >= prefix.size() && names.subList(0, prefix.size()).equals(prefix);
    }
}
