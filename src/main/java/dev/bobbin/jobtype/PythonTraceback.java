package dev.bobbin.jobtype;

import dev.bobbin.model.Texts;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a traceback of Python's says. A program may print one and carry on, so it need not be why the program failed.
 *
 * @param exception the first line of it
 * @param place the file and the line where it was raised
 * @param endsTheText whether only indented lines follow that first line
 */
public record PythonTraceback(String exception, String place, boolean endsTheText) {
    /** What Python exits with after an exception that nothing has caught. */
    public static final int EXIT_CODE = 1;

    private static final int MAX_FILE_NAME = 255;
    private static final Pattern FRAME = Pattern.compile("  File \"(?:[^\"]*/)?([^\"/]*)\", line (\\d+).*");

    /** A syntax error counts as one, too. */
    public static Optional<PythonTraceback> lastIn(List<String> lines) {
        PythonTraceback last = null;
        String place = null;
        for (String line : lines) {
            Matcher frame = FRAME.matcher(line);
            if (frame.matches()) {
                place = Texts.cap(frame.group(1), MAX_FILE_NAME) + ", line " + frame.group(2);
            } else if (!line.isEmpty() && !Character.isWhitespace(line.charAt(0))) {
                if (place != null) {
                    last = new PythonTraceback(line, place, true);
                } else if (last != null) {
                    last = new PythonTraceback(last.exception, last.place, false);
                }
                place = null;
            }
        }
        return Optional.ofNullable(last);
    }
}
