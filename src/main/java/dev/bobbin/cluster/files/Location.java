package dev.bobbin.cluster.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * An absolute path on a named file system. Its text is always literal: nothing in it is percent-decoded, expanded or
 * split, and it holds no {@code .} or {@code ..}. {@code Location.parse(location.toString())} gives it back, unless a
 * listed name holds a backslash or a control character.
 */
public final class Location {
    public static final int MAX_LENGTH = 4_096;

    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*):(?://([^/]*)|(?=/))");
    private static final Pattern AUTHORITY = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?");
    private static final Pattern BUCKET = Pattern.compile("[\\w.-]+");
    private static final Pattern AZURE_AUTHORITY = Pattern.compile("[\\w$-]+@[\\w.-]+");
    private static final Pattern STRAY_START = Pattern.compile("[\\s\\p{Z}\\p{Cf}\"'~]");
    private static final Set<String> S3_SCHEMES = Set.of("s3", "s3a", "s3n");
    private static final Set<String> AZURE_SCHEMES = Set.of("abfs", "abfss", "wasb", "wasbs");
    private static final Location DISK = new Location("file", "", List.of());

    private final String scheme;
    private final String authority;
    private final List<String> names;

    private Location(String scheme, String authority, List<String> names) {
        this.scheme = scheme;
        this.authority = authority;
        this.names = List.copyOf(names);
    }

    /** Reads a path that names its file system, such as one from an admitted request. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Location parse(String text) {
        return parse(text, DISK);
    }

    /**
     * Reads a path as a user wrote it.
     *
     * @param base supplies the file system of a path without one, and the folder of a relative path
     * @throws JobException INVALID_REQUEST
     */
    public static Location parse(String text, Location base) {
        String slashed = text.replace('\\', '/');
        Matcher start = SCHEME.matcher(slashed);
        boolean qualified = start.lookingAt();
        // The authority goes first: every later message quotes the text, which must not hold a password.
        Location from = qualified ? root(start.group(1), requireNonNullElse(start.group(2), ""), base) : base;
        checkText(text);
        String path = qualified ? slashed.substring(start.end()) : slashed;
        List<String> names = new ArrayList<>(path.startsWith("/") ? List.of() : from.names);
        for (String name : Splitter.on('/').omitEmptyStrings().split(path)) {
            if (name.equals("..")) {
                if (names.isEmpty()) {
                    throw JobException.invalid(Texts.quote(text) + " climbs above the root. Remove a '..'.");
                }
                names.remove(names.size() - 1);
            } else if (!name.equals(".")) {
                names.add(name);
            }
        }
        return new Location(from.scheme, from.authority, names);
    }

    /** The location of a qualified path that a file system returned. */
    public static Location of(Path path) {
        URI uri = path.toUri();
        return new Location(
                requireNonNull(uri.getScheme(), "scheme").toLowerCase(Locale.ROOT),
                requireNonNullElse(uri.getAuthority(), ""),
                Splitter.on('/').omitEmptyStrings().splitToList(uri.getPath()));
    }

    public static Location onDisk(java.nio.file.Path file) {
        return of(new Path("file", null, file.toAbsolutePath().toString()));
    }

    private static Location root(String schemeText, String authority, Location base) {
        String scheme = schemeText.toLowerCase(Locale.ROOT);
        if (scheme.length() == 1) {
            throw JobException.invalid("The service cannot reach the Windows drive " + schemeText
                    + ":. Name a path on the cluster, on S3 or, with file:///, on the service's disk.");
        }
        if (scheme.equals("file")) {
            if (!authority.isEmpty() && !authority.equalsIgnoreCase("localhost")) {
                throw JobException.invalid(
                        "A file: path cannot name a host. Write it with three slashes, as in file:///data/logs.");
            }
            return DISK;
        }
        if (scheme.equals("local")) {
            throw JobException.invalid(
                    "A local: path, for a file that is on every node, is not supported. Put the file in"
                            + " a folder that jobs may use: on the cluster, on S3 or, with file:///, on the service's disk.");
        }
        if (authority.isEmpty()) {
            if (!scheme.equals(base.scheme)) {
                throw JobException.invalid("A path with the scheme " + Texts.quote(scheme)
                        + " needs a host or a bucket, because that is not the default file system.");
            }
            return base.root();
        }
        Pattern form =
                S3_SCHEMES.contains(scheme) ? BUCKET : AZURE_SCHEMES.contains(scheme) ? AZURE_AUTHORITY : AUTHORITY;
        if (!form.matcher(authority).matches()) {
            throw JobException.invalid("The part after " + Texts.quote(scheme + "://") + " is not a plain host or"
                    + " bucket. A path must not carry a user name, a password or keys: the operator configures those.");
        }
        Location root = new Location(scheme, authority, List.of());
        return scheme.equals(base.scheme) && root.isOnFileSystemOf(base) ? base.root() : root;
    }

    private static void checkText(String text) {
        if (text.isBlank()) {
            throw JobException.invalid("A path is empty. Name a file or a folder.");
        }
        if (STRAY_START.matcher(text).lookingAt()) {
            // It would silently become a relative path.
            throw JobException.invalid("A path starts with a space, an invisible character, a quotation mark or '~'."
                    + " Remove that or, if the name really starts so, put './' before it.");
        }
        if (text.length() > MAX_LENGTH) {
            throw JobException.invalid(Texts.quote(text) + " is longer than " + MAX_LENGTH + " characters.");
        }
        if (CharMatcher.javaIsoControl().matchesAnyOf(text)
                || !UTF_8.newEncoder().canEncode(text)) {
            throw JobException.invalid(Texts.quote(CharMatcher.javaIsoControl().replaceFrom(text, '?'))
                    + " holds a control character or half a character. In JSON, write a backslash as \\\\.");
        }
    }

    public String scheme() {
        return scheme;
    }

    /** The host and port, name service or bucket; empty on the service's disk. */
    public String authority() {
        return authority;
    }

    /** The folders from the root down, then the last name. */
    public List<String> names() {
        return names;
    }

    public boolean isLocal() {
        return scheme.equals("file");
    }

    public boolean isS3() {
        return S3_SCHEMES.contains(scheme);
    }

    public Location root() {
        return withNames(List.of());
    }

    /** The last name; empty for a root. */
    public String name() {
        return names.isEmpty() ? "" : names.get(names.size() - 1);
    }

    /** A root is its own parent. */
    public Location parent() {
        return withNames(names.subList(0, Math.max(0, names.size() - 1)));
    }

    public Location child(String name) {
        if (name.isEmpty() || name.equals(".") || name.equals("..") || name.contains("/")) {
            throw new IllegalArgumentException(Texts.quote(name) + " is not the name of a file");
        }
        return withNames(Stream.concat(names.stream(), Stream.of(name)).toList());
    }

    /** Whether {@code other} is this location or lies below it. Whole names are compared, never parts of one. */
    public boolean contains(Location other) {
        return isOnFileSystemOf(other)
                && other.names.size() >= names.size()
                && other.names.subList(0, names.size()).equals(names);
    }

    public boolean isOnFileSystemOf(Location other) {
        return (scheme.equals(other.scheme) || (isS3() && other.isS3())) && server().equalsIgnoreCase(other.server());
    }

    public Path toPath() {
        return new Path(scheme, authority.isEmpty() ? null : authority, pathText());
    }

    /** Only for a location on the service's disk. */
    public java.nio.file.Path toFile() {
        return java.nio.file.Path.of(pathText());
    }

    public Location withScheme(String other) {
        return new Location(other, authority, names);
    }

    private Location withNames(List<String> others) {
        return new Location(scheme, authority, others);
    }

    private String server() {
        return scheme.equals("hdfs") && !authority.contains(":") ? authority + ":8020" : authority;
    }

    private String pathText() {
        return "/" + String.join("/", names);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Location that
                && scheme.equals(that.scheme)
                && authority.equals(that.authority)
                && names.equals(that.names);
    }

    @Override
    public int hashCode() {
        return Objects.hash(scheme, authority, names);
    }

    @JsonValue
    @Override
    public String toString() {
        return scheme + "://" + authority + pathText();
    }
}
