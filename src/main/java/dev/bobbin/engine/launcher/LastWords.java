package dev.bobbin.engine.launcher;

import dev.bobbin.model.Texts;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Picks from a program's standard error the line that says why it failed. */
final class LastWords {
    private static final int MAX_LENGTH = 500;
    private static final Pattern PYTHON_FRAME = Pattern.compile("  File \"(?:[^\"]*/)?([^\"/]*)\", line (\\d+).*");
    /** What the task's JVM writes around the program's own lines. */
    private static final Pattern JAVAS = Pattern.compile(
            "\\s.*|(log4j:|SLF4J|WARNING: |INFO: |NOTE: |Picked up |Caused by: "
                    + "|OpenJDK |reporter:|java\\.[\\w.$]+(Exception|Error)|\\w{3} \\d+, \\d{4} .* com\\.(sun|google)\\.).*");

    private LastWords() {}

    /** The exception of the last traceback, with the place where it was raised. */
    static Optional<String> pythonError(String stderr) {
        String place = null;
        String error = null;
        for (String line : stderr.lines().toList()) {
            Matcher frame = PYTHON_FRAME.matcher(line);
            if (frame.matches()) {
                place = " (" + Texts.cap(frame.group(1), MAX_LENGTH) + ", line " + frame.group(2) + ")";
            } else if (place != null && isTheProgramsOwn(line)) {
                error = Texts.cap(line, MAX_LENGTH) + place;
                place = null;
            }
        }
        return Optional.ofNullable(error);
    }

    static Optional<String> ofAProgram(String stderr) {
        return stderr.lines()
                .filter(LastWords::isTheProgramsOwn)
                .reduce((first, last) -> last)
                .map(line -> Texts.cap(line, MAX_LENGTH));
    }

    private static boolean isTheProgramsOwn(String line) {
        return !line.isEmpty() && !JAVAS.matcher(line).matches();
    }
}
