package dev.bobbin.tasks.protocol;

/** The names in the file that a launcher leaves when its driver has exited. */
public final class DriverReport {
    public static final String FILE = "driver.report";
    /** Holds the latest end of the driver's output, while it runs and after. */
    public static final String OUTPUT_FOLDER = "driver-output";

    /** How much of that the ledger keeps. */
    public static final int OUTPUT_TAIL_BYTES = 30_000;

    /** The log file with all of it, in the container of a master that is itself the driver. */
    public static final String OUTPUT_IN_A_MASTER = "driver.log";

    public static final String EXIT_CODE = "exitCode";
    /** The stack trace that escaped from {@code main}. */
    public static final String EXCEPTION = "exception";
    /** Why {@code main} could not be called, with the remedy. */
    public static final String UNSTARTABLE = "unstartable";
    /** On the local engine: the driver's jobs that did not succeed. */
    public static final String FAILED_JOBS = "failedJob";
    /** On the local engine: the sum of its jobs' counters, in Hadoop's escaped compact form. */
    public static final String COUNTERS = "counters";

    private DriverReport() {}
}
