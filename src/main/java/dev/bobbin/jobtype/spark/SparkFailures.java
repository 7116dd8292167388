package dev.bobbin.jobtype.spark;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.bobbin.jobtype.ExitCodes;
import dev.bobbin.jobtype.PythonTraceback;
import dev.bobbin.model.JobError;
import dev.bobbin.model.Passwords;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Failure;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tasks.protocol.Fields;
import dev.bobbin.tasks.protocol.SparkRun;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Puts the driver's own exception or Python traceback into a failure's message, with a remedy for Spark. */
final class SparkFailures {
    private static final String DIRECT_CAUSE = "\nThe above exception was the direct cause of the following exception:";
    private static final int MAX_HEADLINE = 1_000;
    private static final int MAX_CAUSE = 300;
    private static final int MAX_DETAIL = 2_400;
    private static final int LAST_LINES = 12;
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
            remedy(
                    "^The driver was killed by SIGKILL",
                    "Raise spark.driver.memoryOverhead, which Python's memory counts against, or collect less data in the driver."),
            remedy(
                    "did not initialize spark context",
                    "On YARN a driver must create one, and not set a master in its code. Whatever else the driver did has been done."),
            remedy("OutOfMemoryError", "Raise executorMemory if a task failed, or else driverMemory."),
            remedy(
                    "Timed out waiting for SparkContext",
                    "On YARN the driver must create its SparkSession within spark.yarn.am.waitTime, and not set a master in its code."),
            remedy(
                    "called System.exit",
                    "Spark on YARN counts that as a failure, whatever the code. To succeed, return from main."));

    private SparkFailures() {}

    static Failure explain(Failure failure, Fields report) {
        String traceback = report.get(SparkRun.PYTHON_TRACEBACK);
        String printed = report.get(SparkRun.PYTHON_OUTPUT).strip();
        String exception = report.get(DriverReport.EXCEPTION);
        int exitCode = requireNonNullElse(Ints.tryParse(report.get(DriverReport.EXIT_CODE)), 0);
        String message = Texts.firstLine(failure.error().message());
        String log = failure.log();
        String lastWords = "";
        if (!traceback.isEmpty() && exitCode == PythonTraceback.EXIT_CODE) {
            log = traceback;
            message = "The driver failed: " + headlineOf(traceback).orElse("Python raised an exception.") + "\n"
                    + causeIn(traceback) + shortened(tidied(traceback));
        } else if (!printed.isEmpty()) {
            message = "The driver " + ExitCodes.describe(exitCode) + ".";
            lastWords = lastWordsIn(tidied(printed));
        } else if (exception.isEmpty() && log.contains("did not initialize spark context")) {
            message = "The driver ended without creating a SparkSession or a SparkContext.";
        } else if (!exception.isEmpty()) {
            List<String> lines = withoutJavaFrames(exception).lines().toList();
            message = "The driver failed: " + Texts.cap(lines.get(0), MAX_HEADLINE)
                    + (lines.size() == 1 ? "" : "\n" + shortened(String.join("\n", lines.subList(1, lines.size()))));
        }
        // Last words are no evidence: they may tell of a fault that the program has dealt with.
        String evidence = message + "\n" + log;
        String remedy = REMEDIES.stream()
                .filter(known -> known.getKey().matcher(evidence).find())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("The job's logs have the driver's output.");
        return new Failure(
                new JobError(failure.error().code(), message + lastWords + "\n" + remedy), failure.kind(), log);
    }

    /** The exception of the innermost traceback, which is an executor's where a task has failed. */
    private static Optional<String> headlineOf(String traceback) {
        // Py4J puts the JVM's exception on a line of its own.
        return PythonTraceback.lastIn(traceback.replace(".\n: ", ": ").lines().toList())
                .map(last -> Texts.cap(last.exception(), MAX_HEADLINE));
    }

    /** A line for what {@code raise ... from} began with, which shortening might drop. */
    private static String causeIn(String traceback) {
        return headlineOf(traceback.substring(0, Math.max(0, traceback.indexOf(DIRECT_CAUSE))))
                .map(cause -> "Caused by: " + Texts.cap(cause, MAX_CAUSE) + "\n")
                .orElse("");
    }

    /** The very last line also goes into the first, which is all that a list of jobs shows. */
    private static String lastWordsIn(String printed) {
        List<String> lines = printed.lines().toList();
        if (lines.isEmpty()) {
            return "";
        }
        String last =
                " Its last words were: " + Texts.cap(lines.get(lines.size() - 1).strip(), MAX_HEADLINE);
        List<String> ending = lines.subList(Math.max(0, lines.size() - LAST_LINES), lines.size());
        return lines.size() == 1 ? last : last + "\nThe end of its output:\n" + shortened(String.join("\n", ending));
    }

    private static String tidied(String python) {
        String own = withoutJavaFrames(SPARKS_PYTHON_FRAME.matcher(python).replaceAll(""));
        return WORKING_FOLDER.matcher(own).replaceAll("");
    }

    private static String withoutJavaFrames(String trace) {
        return JAVA_FRAME
                .matcher(trace)
                .replaceAll("")
                .replaceAll("\\n{2,}", "\n")
                .stripTrailing();
    }

    /** The start says where, and the end says why. */
    private static String shortened(String whole) {
        // A cut could part a password from the words that mark it as one.
        String text = Passwords.masked(whole);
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
