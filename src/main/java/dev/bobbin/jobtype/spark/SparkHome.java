package dev.bobbin.jobtype.spark;

import dev.bobbin.cluster.HadoopSettings;
import dev.bobbin.jobtype.Prerequisite;
import dev.bobbin.model.JobException;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** Finds the operator's distribution. It is read for each job, so a change to it needs no restart. */
@Singleton
final class SparkHome implements Prerequisite {
    private final SparkSettings settings;
    private final HadoopSettings hadoop;

    SparkHome(SparkSettings settings, HadoopSettings hadoop) {
        this.settings = settings;
        this.hadoop = hadoop;
    }

    /** No I/O. */
    Path folder() {
        return settings.home()
                .map(SparkHome::onDisk)
                .orElseThrow(
                        () -> JobException.invalid(
                                "This service has no Spark. Ask the operator to set bobbin.spark.home to a Spark 3.5 or 4 distribution."));
    }

    Distribution read() throws IOException {
        return Distribution.in(folder(), settings.confDir().map(SparkHome::onDisk));
    }

    @Override
    public String subject() {
        return "Spark";
    }

    @Override
    public Optional<Found> check() throws IOException {
        if (settings.home().isEmpty()) {
            return Optional.empty();
        }
        if (settings.localMaxRunning() < 1) {
            throw JobException.invalid("Set bobbin.spark.local.max-running to more than zero.");
        }
        Distribution spark = read();
        spark.require(hadoop.confDir().isPresent(), false);
        spark.jvmOptions();
        List<String> warnings = new TreeMap<>(spark.defaults())
                .entrySet().stream()
                        .flatMap(setting -> ManagedKeys.objectionTo(setting.getKey(), setting.getValue()).stream()
                                .map(remedy -> setting.getKey() + " in spark-defaults.conf is ignored. " + remedy))
                        .toList();
        return Optional.of(new Found(
                spark.version() + (spark.hasPython() ? " with" : " without") + " PySpark in " + spark.home(),
                warnings));
    }

    private static Path onDisk(String folder) {
        return Path.of(folder.strip()).toAbsolutePath();
    }
}
