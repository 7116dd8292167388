package dev.bobbin.model.state;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names one attempt for the life of an installation. Unlike a job id it is never used again, and it is safe in YARN
 * tags and file names.
 */
public record AttemptKey(long jobSequence, int number) {
    private static final Pattern PREFIX = Pattern.compile("(\\d{1,18})-(\\d{1,9})(-.*)?");

    /** Reads the key that a tag's value or a folder's name starts with. */
    public static Optional<AttemptKey> startOf(String name) {
        Matcher matcher = PREFIX.matcher(name);
        return matcher.matches()
                ? Optional.of(new AttemptKey(Long.parseLong(matcher.group(1)), Integer.parseInt(matcher.group(2))))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return jobSequence + "-" + number;
    }
}
