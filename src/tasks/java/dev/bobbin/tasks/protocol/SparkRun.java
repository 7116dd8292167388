package dev.bobbin.tasks.protocol;

import java.util.List;

/** What the master of a Spark application is to run. */
public final class SparkRun {
    /** The folder of Spark's settings in a container, which also has this file. */
    public static final String CONF_FOLDER = "__spark_conf__";

    public static final String FILE = "__bobbin__.spec";
    /** Spark's name for the application's jar in a container. */
    public static final String MAIN_JAR = "__app__.jar";

    public static final String MASTER_CLASS = "dev.bobbin.tasks.spark.SparkMaster";
    public static final String DRIVER_CLASS = "dev.bobbin.tasks.spark.SparkDriver";
    /** In a {@link DriverReport}: the end of what a Python program that failed has printed. */
    public static final String PYTHON_OUTPUT = "pythonOutput";
    /** In a {@link DriverReport}: the exception that ended a Python program, with its causes. */
    public static final String PYTHON_TRACEBACK = "pythonTraceback";

    private final Fields fields;

    /**
     * Describes a run.
     *
     * @param folder the attempt's, as a URI
     * @param program the name of the jar or the Python file
     * @param mainClass empty for Python, and for the one in the jar's manifest
     */
    public SparkRun(String folder, String program, String mainClass, List<String> args) {
        this(new Fields()
                .put("folder", folder)
                .put("program", program)
                .put("mainClass", mainClass)
                .putList("arg", args));
    }

    public SparkRun(Fields fields) {
        this.fields = fields;
    }

    public Fields fields() {
        return fields;
    }

    public String folder() {
        return fields.get("folder");
    }

    public String program() {
        return fields.get("program");
    }

    public String mainClass() {
        return fields.get("mainClass");
    }

    public List<String> args() {
        return fields.list("arg");
    }
}
