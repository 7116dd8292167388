package dev.bobbin.jobtype.spark;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.protocol.Artifact;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * What is to run, wherever it runs.
 *
 * @param files the program comes first
 */
record SparkApplication(SparkSpec spec, Distribution spark, SparkProperties properties, List<Artifact> files) {
    /** YARN and the local launcher both put the driver's working folder in its place. */
    static final String HERE = "{{PWD}}";

    private static final Pattern LOADED = Pattern.compile(
            "(?i).*\\.(py[cwd]?|pth|egg|whl)|.*-(site|default)\\.xml|(.*log4j2?.*|metrics)\\.(properties|xml|ya?ml|jso?n)"
                    + "|fairscheduler\\.xml|pyvenv\\.cfg|.*-version-info\\.properties|(jndi|jpox|datanucleus)\\.properties");
    private static final Pattern RESERVED = Pattern.compile("__(spark|app|bobbin|hadoop).*|tmp|container_tokens");

    SparkApplication {
        for (Artifact file : files) {
            if (RESERVED.matcher(file.name()).matches()) {
                throw JobException.invalid("Spark or YARN has a file of its own called " + Texts.quote(file.name())
                        + ". Give yours another name, as in PATH#NAME.");
            }
        }
    }

    /**
     * Whether an attachment of this name is loaded unasked, besides those that Hadoop loads. The working folder is on
     * the JVM's class path and on Python's, so an archive with no dot in its name is a package to both.
     */
    static boolean loads(Artifact.Kind kind, String name) {
        return LOADED.matcher(name).matches() || (kind.isArchive() && !name.contains("."));
    }

    List<String> namesOf(Artifact.Kind kind) {
        return files.stream()
                .filter(file -> file.kind() == kind)
                .map(Artifact::name)
                .toList();
    }

    /** PySpark's archives, then the request's, then the folder of its single modules. */
    List<String> pythonPath(Function<Path, String> archiveOfSpark) {
        List<String> path = new ArrayList<>();
        if (spec.isPython()) {
            spark.pythonArchives().stream().map(archiveOfSpark).forEach(path::add);
        }
        namesOf(Artifact.Kind.MODULE).stream()
                .map(name -> name.endsWith(".py") ? HERE : HERE + "/" + name)
                .distinct()
                .sorted(Comparator.comparing(HERE::equals))
                .forEach(path::add);
        return path;
    }

    List<String> jvmOptions() throws IOException {
        List<String> options = new ArrayList<>(spark.jvmOptions());
        options.addAll(properties.driverJavaOptions());
        return options;
    }

    String mainClass() {
        return spec.isPython() ? "" : requireNonNullElse(spec.mainClass(), "");
    }
}
