package dev.bobbin.engine.launcher;

import dev.bobbin.jobtype.ExitCodes;
import dev.bobbin.jobtype.PythonTraceback;
import dev.bobbin.model.Texts;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Says in a sentence or two how a Streaming program ended, by its standard error. */
final class LastWords {
    private static final int MAX_LENGTH = 500;
    private static final Pattern EXIT = Pattern.compile("subprocess failed with code (\\d{1,3})\\b");
    /** What the task's JVM writes around the program's own lines. */
    private static final Pattern JAVAS = Pattern.compile("(log4j:|SLF4J|WARNING: |INFO: |NOTE: |Picked up |Caused by: "
            + "|OpenJDK |reporter:|java\\.[\\w.$]+(Exception|Error)|\\w{3} \\d+, \\d{4} .* com\\.(sun|google)\\."
            + "|[\\d/-]++ [\\d:,]++ [A-Z]++ ++\\w++\\.[\\w.$]++: "
            + "|minRecWrittenToEnableSkip_=|HOST=|(HADOOP_)?USER=|last tool output: ).*");

    private LastWords() {}

    /** {@code trace} is the task's own exception, which has the program's exit code. */
    static Optional<String> of(String stderr, String trace) {
        List<String> lines =
                stderr.lines().filter(line -> !JAVAS.matcher(line).matches()).toList();
        Optional<Integer> exitCode = lastExitIn(trace).map(exit -> Integer.valueOf(exit.group(1)));
        Optional<PythonTraceback> fatal = PythonTraceback.lastIn(lines)
                .filter(last ->
                        last.endsTheText() && exitCode.stream().allMatch(code -> code == PythonTraceback.EXIT_CODE));
        if (fatal.isPresent()) {
            return fatal.map(last ->
                    "Its standard error says: " + Texts.cap(last.exception(), MAX_LENGTH) + " (" + last.place() + ")");
        }
        Optional<String> words = lines.stream()
                .filter(line -> !line.isEmpty() && !Character.isWhitespace(line.charAt(0)))
                .reduce((first, last) -> last)
                .map(line -> " Its last words were: " + Texts.cap(line, MAX_LENGTH));
        return exitCode.map(code -> "The program " + ExitCodes.describe(code)
                + (code == ExitCodes.KILLED ? ": raise mapreduce.map.memory.mb or mapreduce.reduce.memory.mb." : ".")
                + words.orElse(""));
    }

    /** On the local engine, tasks share the driver's standard error, and the driver has the last word. */
    static Optional<String> amidADriversOutput(String output) {
        return lastExitIn(output)
                .flatMap(exit -> of(output.substring(0, output.lastIndexOf('\n', exit.start()) + 1), exit.group()));
    }

    private static Optional<MatchResult> lastExitIn(String text) {
        return EXIT.matcher(text).results().reduce((first, last) -> last);
    }
}
