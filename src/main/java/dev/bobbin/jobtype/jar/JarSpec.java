package dev.bobbin.jobtype.jar;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.model.JobException;
import dev.bobbin.tenant.PathGrants;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The fields of a {@code jar} request. Once admitted, only {@code mainClass} and {@code small} can be absent. */
public record JarSpec(
        @Nullable String jar,
        @Nullable String mainClass,
        @Nullable List<String> args,
        @Nullable List<String> libJars,
        @Nullable List<String> files,
        @Nullable List<String> archives,
        @Nullable String driverMemory,
        @Nullable Boolean preferOwnClasses,
        @Nullable Boolean small) {

    private static final Pattern MEMORY = Pattern.compile("(\\d{1,6}) ?([MG])(?:I?B)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern S3_PATH = Pattern.compile("s3a?://", Pattern.CASE_INSENSITIVE);
    private static final int MIN_HEAP_MB = 64;

    JarSpec admitted(PathGrants grants) {
        if (jar == null) {
            throw JobException.invalid("A jar request needs 'jar': the path of the application's jar.");
        }
        JarSpec admitted = new JarSpec(
                grants.admitCode(jar).toString(),
                mainClass == null || mainClass.isBlank() ? null : mainClass.strip(),
                orNone(args),
                orNone(libJars).stream()
                        .map(path -> grants.admitCode(path).toString())
                        .toList(),
                orNone(files).stream()
                        .map(entry -> NamedPath.parse(entry).admitted(grants::admitAttachment))
                        .toList(),
                orNone(archives).stream()
                        .map(entry -> NamedPath.parse(entry).admitted(grants::admitAttachment))
                        .toList(),
                requireNonNullElse(driverMemory, "512M"),
                Boolean.TRUE.equals(preferOwnClasses),
                // Stored only when true, so that a request without it equals the same one from before an upgrade.
                Boolean.TRUE.equals(small) ? small : null);
        if (admitted.heapMb() < MIN_HEAP_MB) {
            throw JobException.invalid("'driverMemory' must be a size of at least 64M, such as \"768M\" or \"2G\".");
        }
        return admitted;
    }

    Artifacts.Sources sources() {
        return new Artifacts.Sources(
                "jar", requireNonNull(jar), ".jar", orNone(libJars), List.of(), orNone(files), orNone(archives));
    }

    boolean namesS3() {
        return orNone(args).stream().anyMatch(arg -> S3_PATH.matcher(arg).find());
    }

    int heapMb() {
        Matcher size = MEMORY.matcher(requireNonNull(driverMemory).strip());
        return size.matches() ? Integer.parseInt(size.group(1)) * (size.group(2).equalsIgnoreCase("G") ? 1024 : 1) : 0;
    }

    static List<String> orNone(@Nullable List<String> list) {
        return requireNonNullElse(list, List.of());
    }
}
