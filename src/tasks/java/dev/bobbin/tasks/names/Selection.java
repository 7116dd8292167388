package dev.bobbin.tasks.names;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.GlobPattern;

/**
 * A request's {@code include} and {@code exclude}. A glob without a slash matches a name at any depth; one with a slash
 * matches from the top folder down. What matches a folder matches everything in it.
 */
public final class Selection {
    public static final Selection ALL = new Selection(Collections.emptyList(), Collections.emptyList());

    private final List<PathGlob> include;
    private final List<PathGlob> exclude;

    /** Throws an unchecked exception of Hadoop's if a glob is not valid. */
    public Selection(List<String> include, List<String> exclude) {
        this.include = include.stream().map(PathGlob::new).collect(Collectors.toList());
        this.exclude = exclude.stream().map(PathGlob::new).collect(Collectors.toList());
    }

    public boolean takesFile(String path) {
        return !excludes(path) && (include.isEmpty() || include.stream().anyMatch(glob -> glob.matches(path)));
    }

    public boolean entersFolder(String path) {
        return !excludes(path)
                && (include.isEmpty() || include.stream().anyMatch(glob -> glob.reach(path) != Reach.NEVER));
    }

    /** Whether it has an uploader's temporary name that no glob in {@code include} asks for, as {@code *.tmp} would. */
    public boolean looksUnfinished(String path) {
        return looksUnfinished(path, path);
    }

    /** As {@link #looksUnfinished(String)}, going by only the names in {@code tail}, with which the path ends. */
    public boolean looksUnfinished(String path, String tail) {
        return isNotAskedFor(path, TemporaryNames.blanked(tail));
    }

    /** Whether its {@code tail} has a hidden name that no glob in {@code include} asks for, as {@code _build} would. */
    public boolean looksHidden(String path, String tail) {
        return isNotAskedFor(path, HiddenNames.blanked(tail));
    }

    private boolean isNotAskedFor(String path, Optional<String> blankedTail) {
        return blankedTail
                .map(tail -> path.substring(0, path.length() - tail.length()) + tail)
                .filter(blanked -> include.stream().noneMatch(glob -> glob.matches(path) && !glob.matches(blanked)))
                .isPresent();
    }

    private boolean excludes(String path) {
        return exclude.stream().anyMatch(glob -> glob.matches(path));
    }

    private enum Reach {
        MATCHED,
        BELOW,
        NEVER
    }

    private static final class PathGlob {
        /** An empty step is {@code **}: any number of folders. */
        private final List<Optional<GlobPattern>> steps = new ArrayList<>();

        PathGlob(String text) {
            List<String> names = Stream.of(composed(text).split("/"))
                    .filter(name -> !name.isEmpty())
                    .collect(Collectors.toList());
            if (names.size() == 1 && !text.startsWith("/")) {
                steps.add(Optional.empty());
            }
            for (String name : names) {
                if (!name.equals(".")) {
                    steps.add(name.equals("**") ? Optional.empty() : Optional.of(new GlobPattern(name)));
                }
            }
        }

        boolean matches(String path) {
            return reach(path) == Reach.MATCHED;
        }

        /** Follows all ways of matching at once, so that no glob takes more than steps times names. */
        Reach reach(String path) {
            String[] names = composed(path).split("/", -1);
            BitSet at = new BitSet();
            enter(at, 0);
            for (int depth = 0; depth < names.length && !at.get(steps.size()); depth++) {
                BitSet next = new BitSet();
                for (int step = at.nextSetBit(0); step >= 0; step = at.nextSetBit(step + 1)) {
                    if (!steps.get(step).isPresent()) {
                        enter(next, step);
                    } else if (steps.get(step).get().matches(names[depth])) {
                        enter(next, step + 1);
                    }
                }
                at = next;
            }
            return at.get(steps.size()) ? Reach.MATCHED : at.isEmpty() ? Reach.NEVER : Reach.BELOW;
        }

        /** macOS decomposes the accents in names, and keyboards do not. */
        private static String composed(String name) {
            return Normalizer.normalize(name, Normalizer.Form.NFC);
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
