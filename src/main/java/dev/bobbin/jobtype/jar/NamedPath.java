package dev.bobbin.jobtype.jar;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An entry of {@code files} or {@code archives}: a path, and after a {@code #} the name that tasks see it under. */
public record NamedPath(String path, @Nullable String link) {
    /** Hadoop puts these names in lists, URIs and a shell script. */
    static final Pattern SAFE_NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9._+=@-]{0,199}");

    public static NamedPath parse(String entry) {
        int hash = entry.lastIndexOf('#');
        return hash <= entry.lastIndexOf('/')
                ? new NamedPath(entry, null)
                : new NamedPath(entry.substring(0, hash), entry.substring(hash + 1));
    }

    public String admitted(Function<String, Location> grant) {
        return grant.apply(path) + (link == null ? "" : "#" + safe(link));
    }

    String nameFor(Location file) {
        return safe(requireNonNullElse(link, file.name()));
    }

    private String safe(String name) {
        if (!SAFE_NAME.matcher(name).matches()) {
            throw JobException.invalid("Hadoop cannot give tasks a file called " + Texts.quote(name) + ". Write "
                    + Texts.quote(path + "#NAME") + ", with a NAME of ASCII letters, digits, '.', '_' and '-'.");
        }
        return name;
    }
}
