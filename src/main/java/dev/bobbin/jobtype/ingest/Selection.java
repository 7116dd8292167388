package dev.bobbin.jobtype.ingest;

import com.google.common.base.Splitter;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.GlobPattern;
import org.jspecify.annotations.Nullable;

/**
 * A request's {@code include} and {@code exclude}. A glob without a slash matches a name at any depth; one with a slash
 * matches from the source folder down. What matches a folder matches everything in it.
 */
final class Selection {
    private static final int MAX_GLOBS = 200;
    private static final int MAX_LENGTH = 1_000;

    private final List<Glob> include;
    private final List<Glob> exclude;

    Selection(List<String> include, List<String> exclude) {
        this.include = parse("include", include);
        this.exclude = parse("exclude", exclude);
    }

    boolean takesFile(String path) {
        List<String> names = Splitter.on('/').splitToList(path);
        return exclude.stream().noneMatch(glob -> glob.reach(names) == Reach.MATCHED)
                && (include.isEmpty() || include.stream().anyMatch(glob -> glob.reach(names) == Reach.MATCHED));
    }

    /** Whether it has an uploader's temporary name that no glob in {@code include} asks for, as {@code *.tmp} would. */
    boolean looksUnfinished(String path) {
        return TemporaryNames.blanked(path)
                .filter(blanked -> include.stream().noneMatch(glob -> glob.matches(path) && !glob.matches(blanked)))
                .isPresent();
    }

    boolean entersFolder(String path) {
        List<String> names = Splitter.on('/').splitToList(path);
        return exclude.stream().noneMatch(glob -> glob.reach(names) == Reach.MATCHED)
                && (include.isEmpty() || include.stream().anyMatch(glob -> glob.reach(names) != Reach.NEVER));
    }

    private static List<Glob> parse(String field, List<String> globs) {
        if (globs.size() > MAX_GLOBS) {
            throw JobException.invalid(field + " has more than " + MAX_GLOBS + " globs. Use fewer, or split the job.");
        }
        return globs.stream().map(glob -> parse(field, glob)).toList();
    }

    private static Glob parse(String field, @Nullable String text) {
        if (text == null || text.replace("/", "").isEmpty() || text.length() > MAX_LENGTH) {
            throw JobException.invalid("Each glob in " + field + " needs 1 to " + MAX_LENGTH + " characters.");
        }
        List<String> names = new ArrayList<>(Splitter.on('/').omitEmptyStrings().splitToList(text));
        if (names.size() == 1 && !text.startsWith("/")) {
            names.add(0, "**");
        }
        try {
            return new Glob(names.stream()
                    .filter(name -> !name.equals("."))
                    .map(name -> name.equals("**") ? Optional.<GlobPattern>empty() : Optional.of(new GlobPattern(name)))
                    .toList());
        } catch (RuntimeException e) {
            // Hadoop throws a class of its shaded regular expressions.
            throw JobException.invalid(Texts.quote(text) + " in " + field + " is not a valid glob. Close each [ and {"
                    + " before the next slash, or put a backslash before it.");
        }
    }

    private enum Reach {
        MATCHED,
        BELOW,
        NEVER
    }

    /** An empty step is {@code **}: any number of folders. */
    private record Glob(List<Optional<GlobPattern>> steps) {
        boolean matches(String path) {
            return reach(Splitter.on('/').splitToList(path)) == Reach.MATCHED;
        }

        /** Follows all ways of matching at once, so that no glob takes more than steps times names. */
        Reach reach(List<String> names) {
            BitSet at = new BitSet();
            enter(at, 0);
            for (int depth = 0; depth < names.size() && !at.get(steps.size()); depth++) {
                BitSet next = new BitSet();
                for (int step = at.nextSetBit(0); step >= 0; step = at.nextSetBit(step + 1)) {
                    if (steps.get(step).isEmpty()) {
                        enter(next, step);
                    } else if (steps.get(step).get().matches(names.get(depth))) {
                        enter(next, step + 1);
                    }
                }
                at = next;
            }
            return at.get(steps.size()) ? Reach.MATCHED : at.isEmpty() ? Reach.NEVER : Reach.BELOW;
        }

        private void enter(BitSet at, int first) {
            for (int step = first; !at.get(step); step++) {
                at.set(step);
                if (step == steps.size() || steps.get(step).isPresent()) {
                    return;
                }
            }
        }
    }
}
