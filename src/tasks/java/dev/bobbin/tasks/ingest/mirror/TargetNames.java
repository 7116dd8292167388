package dev.bobbin.tasks.ingest.mirror;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a server's path into one that every Hadoop file system takes, reversibly. Colons and control characters become
 * {@code %XX}, as does the first character of a name that HDFS or Bobbin reserves. A percent sign is escaped only where
 * it would be read as one of these, so that {@code a%20b} keeps its name.
 */
public final class TargetNames {
    static final long YEAR_10000 = 253_402_300_800_000L;

    private static final String CODE = "[01][0-9A-F]|25|2E|3A|5F|7F";
    private static final Pattern SPECIAL = Pattern.compile("[\\x00-\\x1F\\x7F:]|%(?=" + CODE + ")"
            + "|(?<![^/])(?:_(?=bobbin)|\\.(?=(?:snapshot|reserved|staging)(?![^/])))");
    private static final Pattern TIMED = Pattern.compile("(.[^.]*)\\.\\d{8}T\\d{6}Z(?:-\\d+)?(\\..*)?", Pattern.DOTALL);
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private TargetNames() {}

    public static String escape(String path) {
        Matcher special = SPECIAL.matcher(path);
        StringBuilder escaped = new StringBuilder();
        int copied = 0;
        while (special.find()) {
            escaped.append(path, copied, special.start());
            escaped.append(String.format("%%%02X", (int) path.charAt(special.start())));
            copied = special.end();
        }
        return copied == 0 ? path : escaped.append(path, copied, path.length()).toString();
    }

    /** The time goes before every extension, so that {@code *.csv.gz} still matches. The number counts from 1. */
    static String withTime(String target, long time, int number) {
        int dot = target.indexOf('.', target.lastIndexOf('/') + 2);
        int at = dot < 0 ? target.length() : dot;
        return target.substring(0, at) + "." + TIME.format(Instant.ofEpochMilli(time))
                + (number == 1 ? "" : "-" + number) + target.substring(at);
    }

    /** For one name, without folders. It is unchanged if it has no time. */
    static String withoutTime(String name) {
        Matcher timed = TIMED.matcher(name);
        return timed.matches() ? timed.group(1) + (timed.group(2) == null ? "" : timed.group(2)) : name;
    }

    /** Whether a name stays inside the folder that lists it. */
    public static boolean isPlain(String name) {
        return !name.isEmpty() && !name.equals(".") && !name.equals("..") && !name.contains("/");
    }
}
