package dev.bobbin.jobtype.spark;

import dev.bobbin.model.JobError;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Failure;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tasks.protocol.Fields;
import dev.bobbin.tasks.protocol.SparkRun;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Puts the driver's own exception or Python traceback into a failure's message, with a remedy for Spark. */
final class SparkFailures {
    private static final String TRACEBACK = "Traceback (most recent call last):";
    private static final int MAX_HEADLINE = 1_000;
    private static final int MAX_DETAIL = 2_400;
    private static final int LINES_WITHOUT_A_TRACEBACK = 12;
    private static final Pattern JAVA_FRAME = Pattern.compile("(?m)^\\s+(at \\S+\\(.*|\\.\\.\\. \\d+ more)$\\n?");
    private static final Pattern SPARKS_PYTHON_FRAME =
            Pattern.compile("(?m)^  File \"[^\"\\n]*/(pyspark\\.zip|py4j-[^/\"\\n]*)/.*\\n(    .*\\n){0,8}+");

    private static final Pattern WORKING_FOLDER =
            Pattern.compile("(?m)(?<=^  File \")[^\"\\n]*/(container_\\w+|driver/work)/");

    /** The first whose sign is found counts. */
    private static final List<Map.Entry<Pattern, String>> REMEDIES = List.of(
            remedy(
                    "UnsupportedClassVersionError|Module jdk.incubator.vector not found|Unrecognized VM option",
                    "The code or Spark itself needs a newer Java than it ran on. Compile with --release, or ask the operator"
                            + " to set spark.yarn.appMasterEnv.JAVA_HOME and spark.executorEnv.JAVA_HOME in spark-defaults.conf."),
            remedy(
                    "Cannot run program \"[^\"]*python",
                    "There is no such Python where the job ran. Ship one in 'archives', or name the nodes' in spark.pyspark.python."),
            remedy(
                    "ModuleNotFoundError",
                    "Add the module to pyFiles, or ship a Python environment that has it in 'archives'."),
            remedy("ClassNotFoundException|NoClassDefFoundError", "A class is missing. Add its jar to libJars."),
            remedy(
                    "NoSuchMethodError|NoSuchFieldError",
                    "Build the jar for the service's releases of Spark and Scala. To prefer its own libraries, set"
                            + " spark.driver.userClassPathFirst and spark.executor.userClassPathFirst."),
            remedy(
                    "beyond (the '\\w+'|\\w+) memory limit|exceeding (\\w+ )?memory limits",
                    "Raise spark.driver.memoryOverhead or spark.executor.memoryOverhead in the request's conf."),
            remedy("OutOfMemoryError", "Raise executorMemory if a task failed, or else driverMemory."),
            remedy(
                    "did not initialize spark context|Timed out waiting for SparkContext",
                    "On YARN the driver must create its SparkSession within spark.yarn.am.waitTime, and not set a master in its code."),
            remedy(
                    "called System.exit",
                    "Spark on YARN counts that as a failure, whatever the code. To succeed, return from main."));

    private SparkFailures() {}

    static Failure explain(Failure failure, Fields report) {
        String python = report.get(SparkRun.PYTHON_OUTPUT).replace("\r\n", "\n").stripTrailing();
        String exception = report.get(DriverReport.EXCEPTION);
        String message = Texts.firstLine(failure.error().message());
        String log = failure.log();
        if (!python.isEmpty()) {
            log = tracebackIn(python);
            String shown = withoutJavaFrames(SPARKS_PYTHON_FRAME.matcher(log).replaceAll(""));
            shown = WORKING_FOLDER.matcher(shown).replaceAll("");
            message = "The driver failed: " + Texts.cap(pythonHeadline(shown), MAX_HEADLINE) + "\n" + shortened(shown);
        } else if (!exception.isEmpty()) {
            List<String> lines = withoutJavaFrames(exception).lines().toList();
            message = "The driver failed: " + Texts.cap(lines.get(0), MAX_HEADLINE)
                    + (lines.size() == 1 ? "" : "\n" + shortened(String.join("\n", lines.subList(1, lines.size()))));
        }
        String evidence = message + "\n" + log;
        String remedy = REMEDIES.stream()
                .filter(known -> known.getKey().matcher(evidence).find())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("The job's logs have the driver's output.");
        return new Failure(new JobError(failure.error().code(), message + "\n" + remedy), failure.kind(), log);
    }

    /** A syntax error and {@code sys.exit("why")} print none. */
    private static String tracebackIn(String output) {
        int start = ("\n" + output).lastIndexOf("\n" + TRACEBACK);
        List<String> lines = output.lines().toList();
        return start >= 0
                ? output.substring(start)
                : String.join("\n", lines.subList(Math.max(0, lines.size() - LINES_WITHOUT_A_TRACEBACK), lines.size()));
    }

    /** The exception of the innermost traceback, which is an executor's where a task has failed. */
    private static String pythonHeadline(String traceback) {
        int start = traceback.lastIndexOf(TRACEBACK);
        if (start < 0) {
            return traceback.substring(traceback.lastIndexOf('\n') + 1).strip();
        }
        // Py4J puts the JVM's exception on a line of its own.
        return traceback
                .substring(start)
                .replace(".\n: ", ": ")
                .lines()
                .skip(1)
                .filter(line -> !line.isBlank() && !line.startsWith(" "))
                .findFirst()
                .orElse(TRACEBACK);
    }

    private static String withoutJavaFrames(String trace) {
        return JAVA_FRAME
                .matcher(trace)
                .replaceAll("")
                .replaceAll("\\n{2,}", "\n")
                .stripTrailing();
    }

    /** The start says where, and the end says why. */
    private static String shortened(String text) {
        if (text.length() <= MAX_DETAIL) {
            return text;
        }
        int from = text.length() - MAX_DETAIL / 2;
        return Texts.cap(text, MAX_DETAIL / 2) + "\n…"
                + text.substring(Character.isLowSurrogate(text.charAt(from)) ? from + 1 : from);
    }

    private static Map.Entry<Pattern, String> remedy(String sign, String text) {
        return Map.entry(Pattern.compile(sign), text);
    }
}
