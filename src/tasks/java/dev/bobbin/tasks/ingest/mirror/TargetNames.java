package dev.bobbin.tasks.ingest.mirror;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a server's path into one that every Hadoop file system takes, reversibly. Colons and control characters become
 * {@code %XX}, as does the first character of a name that HDFS or Bobbin reserves. A percent sign is escaped only where
 * it would be read as one of these, so that {@code a%20b} keeps its name.
 */
public final class TargetNames {
    private static final String CODE = "[01][0-9A-F]|25|2E|3A|5F|7F";
    private static final Pattern SPECIAL = Pattern.compile("[\\x00-\\x1F\\x7F:]|%(?=" + CODE + ")"
            + "|(?<![^/])(?:_(?=bobbin)|\\.(?=(?:snapshot|reserved|staging)(?![^/])))");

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

    /** Whether a name stays inside the folder that lists it. */
    public static boolean isPlain(String name) {
        return !name.isEmpty() && !name.equals(".") && !name.equals("..") && !name.contains("/");
    }
}
