package dev.bobbin.tasks.names;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names of files and folders that hold no data, and are passed over unless somebody asks for them. */
public final class HiddenNames {
    /** What Windows, macOS, Office and Synology's servers leave in people's folders. */
    private static final Pattern CLUTTER =
            Pattern.compile("(?i:(?:eh)?thumbs\\.db|desktop\\.ini|\\$recycle\\.bin)|System Volume Information"
                    + "|__MACOSX|\\.DS_Store|\\._.*|Icon\r|~\\$.*|@eaDir");

    private HiddenNames() {}

    /** As in Spark, a partition such as {@code _day=1} is not hidden. */
    public static boolean isHidden(String name) {
        return (name.startsWith(".") && !name.equals(".."))
                || (name.startsWith("_") && !name.contains("="))
                || isClutter(name);
    }

    public static boolean isClutter(String name) {
        return CLUTTER.matcher(name).matches();
    }

    /** As {@link TemporaryNames#blanked}. */
    static Optional<String> blanked(String path) {
        String blanked = Stream.of(path.split("/", -1))
                .map(name -> isHidden(name) ? "\0" + name.substring(1) : name)
                .collect(Collectors.joining("/"));
        return blanked.equals(path) ? Optional.empty() : Optional.of(blanked);
    }
}
