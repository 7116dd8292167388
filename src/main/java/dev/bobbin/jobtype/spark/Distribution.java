package dev.bobbin.jobtype.spark;

import com.google.common.base.Splitter;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.PropertiesText;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Spark distribution on the service's disk, as it is at one moment.
 *
 * @param libraries its jars, and PySpark's archives
 * @param confFiles what the nodes need of its configuration folder
 */
record Distribution(
        Path home, String version, List<Path> libraries, List<Path> confFiles, Map<String, String> defaults) {
    private static final Pattern CORE = Pattern.compile("spark-core_[\\d.]+-((\\d+)\\.(\\d+).*)\\.jar");
    private static final Pattern SHIPPED =
            Pattern.compile(".*\\.xml|log4j2\\.(properties|ya?ml|json)|metrics\\.properties");

    static Distribution in(Path home, Optional<Path> confDir) throws IOException {
        List<Path> jars = filesIn(home.resolve("jars"), Pattern.compile(".*\\.jar"));
        Matcher core = jars.stream()
                .map(jar -> CORE.matcher(jar.getFileName().toString()))
                .filter(Matcher::matches)
                .findFirst()
                .orElseThrow(() -> unusable(home + " has no jars/spark-core_*.jar."));
        if (Integer.parseInt(core.group(2)) * 100 + Integer.parseInt(core.group(3)) < 305) {
            throw unusable(home + " is Spark " + core.group(1) + ", and Bobbin needs 3.5 or later.");
        }
        if (confDir.isPresent() && !Files.isDirectory(confDir.get())) {
            throw new JobException(
                    ErrorCode.SUBMISSION_FAILED,
                    confDir.get() + " is not a folder. Set bobbin.spark.conf-dir to the one with spark-defaults.conf.");
        }
        Path conf = confDir.orElse(home.resolve("conf"));
        List<Path> python = filesIn(home.resolve("python/lib"), Pattern.compile("(pyspark|py4j-.*)\\.zip"));
        return new Distribution(
                home,
                core.group(1),
                Stream.concat(jars.stream(), python.stream()).toList(),
                filesIn(conf, SHIPPED),
                defaultsIn(conf.resolve("spark-defaults.conf")));
    }

    static JobException unusable(String cause) {
        return new JobException(
                ErrorCode.SUBMISSION_FAILED,
                cause + " Set bobbin.spark.home to an unpacked Spark 3.5 or 4 with its jars and python folders.");
    }

    /** Refuses a job that needs a part which this build of Spark lacks. */
    void require(boolean yarn, boolean python) {
        if (yarn && named("spark-yarn_").isEmpty()) {
            throw unusable("The Spark in " + home + " was built without YARN.");
        }
        if (python && !hasPython()) {
            throw unusable("The Spark in " + home + " has no python/lib/pyspark.zip and py4j archive.");
        }
        if (!yarn && !hasHadoop()) {
            throw unusable("The Spark in " + home + " was built without Hadoop, so it runs only on a cluster.");
        }
    }

    boolean hasPython() {
        return pythonArchives().size() >= 2;
    }

    boolean hasHadoop() {
        return !named("hadoop-client-api-").isEmpty()
                || !named("hadoop-common-").isEmpty();
    }

    List<Path> pythonArchives() {
        return libraries.stream()
                .filter(file -> file.toString().endsWith(".zip"))
                .toList();
    }

    /** What this release needs of a modern JVM. Spark's own client asks the same class, which uses only the JDK. */
    List<String> jvmOptions() throws IOException {
        Path launcher = named("spark-launcher_").stream()
                .findFirst()
                .orElseThrow(() -> unusable(home + " has no jars/spark-launcher_*.jar."));
        try (URLClassLoader apart =
                new URLClassLoader(new URL[] {launcher.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
            Object options = apart.loadClass("org.apache.spark.launcher.JavaModuleOptions")
                    .getMethod("defaultModuleOptions")
                    .invoke(null);
            return Splitter.on(' ').omitEmptyStrings().splitToList(String.valueOf(options));
        } catch (ReflectiveOperationException | LinkageError e) {
            throw unusable(launcher + " cannot be read (" + e + ").");
        }
    }

    private List<Path> named(String start) {
        return libraries.stream()
                .filter(file -> file.getFileName().toString().startsWith(start))
                .toList();
    }

    private static List<Path> filesIn(Path folder, Pattern names) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(
                            file -> names.matcher(file.getFileName().toString()).matches() && Files.isRegularFile(file))
                    .sorted()
                    .toList();
        }
    }

    private static Map<String, String> defaultsIn(Path file) throws IOException {
        try {
            return Files.exists(file) ? PropertiesText.parse(Files.readAllBytes(file)) : Map.of();
        } catch (IllegalArgumentException e) {
            throw new JobException(
                    ErrorCode.SUBMISSION_FAILED,
                    file + " cannot be read (" + e.getMessage() + "). Double its backslashes.");
        }
    }
}
