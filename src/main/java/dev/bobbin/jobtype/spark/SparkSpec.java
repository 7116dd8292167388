package dev.bobbin.jobtype.spark;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.jobtype.jar.Artifacts;
import dev.bobbin.jobtype.jar.NamedPath;
import dev.bobbin.model.JobException;
import dev.bobbin.tenant.PathGrants;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The fields of a {@code spark} request. A size or a count that is absent is left to Spark's settings. */
public record SparkSpec(
        @Nullable String file,
        @Nullable String mainClass,
        @Nullable List<String> args,
        @Nullable List<String> libJars,
        @Nullable List<String> pyFiles,
        @Nullable List<String> files,
        @Nullable List<String> archives,
        @Nullable String driverMemory,
        @Nullable Integer driverCores,
        @Nullable String executorMemory,
        @Nullable Integer executorCores,
        @Nullable Integer numExecutors) {

    /** Spark sets 300 MB aside, and refuses to start with less than one and a half times that. */
    private static final int MIN_HEAP_MB = 480;

    SparkSpec admitted(PathGrants grants) {
        if (file == null) {
            throw JobException.invalid("A spark request needs 'file': the path of the application's jar or .py file.");
        }
        SparkSpec admitted = new SparkSpec(
                grants.admitCode(file).toString(),
                mainClass == null || mainClass.isBlank() ? null : mainClass.strip(),
                orNone(args),
                each(libJars, path -> grants.admitCode(path).toString()),
                each(pyFiles, entry -> NamedPath.parse(entry).admitted(grants::admitCode)),
                each(files, entry -> NamedPath.parse(entry).admitted(grants::admitAttachment)),
                each(archives, entry -> NamedPath.parse(entry).admitted(grants::admitAttachment)),
                heap("driverMemory", driverMemory),
                atLeast(1, "driverCores", driverCores),
                heap("executorMemory", executorMemory),
                atLeast(1, "executorCores", executorCores),
                atLeast(0, "numExecutors", numExecutors));
        if (!admitted.isPython() && !admitted.program().toLowerCase(Locale.ROOT).endsWith(".jar")) {
            throw JobException.invalid(
                    "'file' must be a .jar or a .py file. Put a zip of Python modules in 'pyFiles'; R is not supported.");
        }
        if (admitted.isPython() && orNone(args).stream().anyMatch(arg -> arg.indexOf('\0') >= 0)) {
            throw JobException.invalid("A Python program cannot take an argument with a zero character. Remove it.");
        }
        return admitted;
    }

    String program() {
        return requireNonNull(file);
    }

    boolean isPython() {
        return program().endsWith(".py");
    }

    List<String> arguments() {
        return orNone(args);
    }

    Artifacts.Sources sources() {
        return new Artifacts.Sources(
                "file",
                program(),
                isPython() ? ".py" : ".jar",
                orNone(libJars),
                orNone(pyFiles),
                orNone(files),
                orNone(archives));
    }

    /** The fields that stand for settings of Spark's, as those settings. */
    Map<String, String> properties() {
        Map<String, String> properties = new HashMap<>();
        BiConsumer<String, @Nullable Object> add =
                (key, value) -> properties.compute(key, (same, none) -> value == null ? null : value.toString());
        add.accept("spark.driver.memory", driverMemory);
        add.accept("spark.driver.cores", driverCores);
        add.accept("spark.executor.memory", executorMemory);
        add.accept("spark.executor.cores", executorCores);
        add.accept("spark.executor.instances", numExecutors);
        return properties;
    }

    private static @Nullable String heap(String field, @Nullable String size) {
        if (size == null) {
            return null;
        }
        long megabytes = SparkProperties.megabytesOf(size).orElse(0);
        if (megabytes < MIN_HEAP_MB) {
            throw JobException.invalid("'" + field + "' must be a size of at least " + MIN_HEAP_MB
                    + "M in whole units, such as \"1536M\" or \"2G\".");
        }
        return megabytes + "m";
    }

    private static @Nullable Integer atLeast(int least, String field, @Nullable Integer count) {
        if (count != null && count < least) {
            throw JobException.invalid("'" + field + "' must be at least " + least + ".");
        }
        return count;
    }

    private static List<String> each(@Nullable List<String> paths, UnaryOperator<String> admit) {
        return orNone(paths).stream().map(admit).toList();
    }

    private static List<String> orNone(@Nullable List<String> list) {
        return requireNonNullElse(list, List.of());
    }
}
