package dev.bobbin.tasks.protocol;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a launcher is to run. */
public final class DriverSpec {
    public static final String FILE = "driver.spec";
    /** The configuration of the driver and its jobs. */
    public static final String SITE_FILE = "driver-site.xml";
    /** Created exclusively before the driver starts, or by the service to make sure that it never will. */
    public static final String MARKER = "driver.started";

    private final Fields fields;

    /**
     * Describes a driver.
     *
     * @param mainClass empty for the one in the jar's manifest
     * @param localClassPath Hadoop's jars on the local engine; empty on YARN, where they are the container's
     */
    public DriverSpec(
            String mainClass,
            List<String> args,
            List<Artifact> artifacts,
            boolean preferOwnClasses,
            boolean small,
            int heapMb,
            List<String> localClassPath) {
        this(new Fields()
                .put("mainClass", mainClass)
                .putList("arg", args)
                .putList("artifact", artifacts.stream().map(Artifact::toString).collect(Collectors.toList()))
                .put("preferOwnClasses", String.valueOf(preferOwnClasses))
                .put("small", String.valueOf(small))
                .put("heapMb", heapMb)
                .putList("localClassPath", localClassPath));
    }

    public DriverSpec(Fields fields) {
        this.fields = fields;
    }

    public Fields fields() {
        return fields;
    }

    public String mainClass() {
        return fields.get("mainClass");
    }

    public List<String> args() {
        return fields.list("arg");
    }

    /** The application's own jar comes first. */
    public List<Artifact> artifacts() {
        return fields.list("artifact").stream().map(Artifact::parse).collect(Collectors.toList());
    }

    public boolean prefersOwnClasses() {
        return Boolean.parseBoolean(fields.get("preferOwnClasses"));
    }

    /** Whether the driver and its jobs are so brief that a quick start matters more than peak speed. */
    public boolean isSmall() {
        return Boolean.parseBoolean(fields.get("small"));
    }

    public int heapMb() {
        return Integer.parseInt(fields.get("heapMb"));
    }

    public List<String> localClassPath() {
        return fields.list("localClassPath");
    }

    public boolean isLocal() {
        return !localClassPath().isEmpty();
    }

    public Optional<LocalSpark> spark() {
        return LocalSpark.in(fields);
    }
}
