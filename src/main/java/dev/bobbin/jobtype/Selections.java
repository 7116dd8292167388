package dev.bobbin.jobtype;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.names.Selection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a request's {@code include} and {@code exclude}. */
public final class Selections {
    private static final int MAX_GLOBS = 200;
    private static final int MAX_LENGTH = 1_000;

    private Selections() {}

    public static Selection of(@Nullable List<String> include, @Nullable List<String> exclude) {
        return new Selection(
                checked("include", requireNonNullElse(include, List.of())),
                checked("exclude", requireNonNullElse(exclude, List.of())));
    }

    private static List<String> checked(String field, List<String> globs) {
        if (globs.size() > MAX_GLOBS) {
            throw JobException.invalid(field + " has more than " + MAX_GLOBS + " globs. Use fewer, or split the job.");
        }
        globs.forEach(glob -> check(field, glob));
        return globs;
    }

    private static void check(String field, @Nullable String glob) {
        if (glob == null || glob.replace("/", "").isEmpty() || glob.length() > MAX_LENGTH) {
            throw JobException.invalid("Each glob in " + field + " needs 1 to " + MAX_LENGTH + " characters.");
        }
        try {
            Selection unused = new Selection(List.of(glob), List.of());
        } catch (RuntimeException e) {
            // Hadoop throws a class of its shaded regular expressions.
            throw JobException.invalid(Texts.quote(glob) + " in " + field + " is not a valid glob. Close each [ and {"
                    + " before the next slash, or put a backslash before it.");
        }
    }
}
