package dev.bobbin.tasks.protocol;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What makes a driver on the local engine one of Spark's local mode. */
public final class LocalSpark {
    private final List<String> classPath;
    private final List<String> jvmOptions;
    private final Map<String, String> environment;
    private final Map<String, String> properties;

    /**
     * Describes the driver's JVM.
     *
     * @param classPath in place of Hadoop's client, which Spark brings along
     * @param environment in its values, {@code {{PWD}}} stands for the driver's working folder
     */
    public LocalSpark(
            List<String> classPath,
            List<String> jvmOptions,
            Map<String, String> environment,
            Map<String, String> properties) {
        this.classPath = classPath;
        this.jvmOptions = jvmOptions;
        this.environment = environment;
        this.properties = properties;
    }

    static Optional<LocalSpark> in(Fields spec) {
        List<String> classPath = spec.list("spark.classPath");
        return classPath.isEmpty()
                ? Optional.empty()
                : Optional.of(new LocalSpark(
                        classPath,
                        spec.list("spark.jvmOption"),
                        spec.map("spark.environment"),
                        spec.map("spark.property")));
    }

    public void addTo(DriverSpec spec) {
        spec.fields()
                .putList("spark.classPath", classPath)
                .putList("spark.jvmOption", jvmOptions)
                .putMap("spark.environment", environment)
                .putMap("spark.property", properties);
    }

    public List<String> classPath() {
        return classPath;
    }

    public List<String> jvmOptions() {
        return jvmOptions;
    }

    public Map<String, String> environment() {
        return environment;
    }

    public Map<String, String> properties() {
        return properties;
    }
}
