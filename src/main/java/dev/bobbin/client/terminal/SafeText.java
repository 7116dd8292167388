package dev.bobbin.client.terminal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.utils.WCWidth;

/** Text from requests, files and servers, made fit for a terminal: it cannot move the cursor or reorder a line. */
public final class SafeText {
    private static final String REORDERING = "\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069";
    private static final Pattern IN_LINE = Pattern.compile("[\\p{Cc}" + REORDERING + "]");
    private static final Pattern IN_BLOCK = Pattern.compile("[\\p{Cc}" + REORDERING + "&&[^\\n\\t]]");

    private SafeText() {}

    /** The escapes are JSON's, so a line of JSON keeps its value. */
    public static String line(String text) {
        return escape(IN_LINE, text);
    }

    /** A message of several lines as one. */
    public static String joined(String text) {
        return line(text.strip().replaceAll("[\\r\\n]+\\t*", " "));
    }

    /** One line, unless it has indented ones, as a traceback does. */
    public static String message(String text) {
        return text.contains("\n  ") ? block(text.strip()) : joined(text);
    }

    /** Keeps line ends and tabs. */
    public static String block(String text) {
        return escape(IN_BLOCK, text.replace("\r\n", "\n"));
    }

    /** In a terminal's columns: two for a Chinese character, none for a combining accent. */
    static int width(String line) {
        return line.codePoints().map(WCWidth::wcwidth).sum();
    }

    private static String escape(Pattern unsafe, String text) {
        return unsafe.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u%04x".formatted((int) found.group().charAt(0))));
    }
}
