package dev.bobbin.jobtype.listing;

import com.google.common.base.CharMatcher;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.names.HiddenNames;
import dev.bobbin.tenant.PathRules;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobPattern;

/**
 * Matches a path in Hadoop's glob syntax, name by name. Unlike {@code FileSystem.globStatus} it copes with colons,
 * and prefers a name that exists literally.
 */
public final class Glob {
    private static final int MAX_ALTERNATIVES = 1_000;
    private static final CharMatcher SPECIAL = CharMatcher.anyOf("*?[{");

    private final Tree tree;
    private final PathRules rules;

    /** The rules must be ones with links resolved. */
    public Glob(Tree tree, PathRules rules) {
        this.tree = tree;
        this.rules = rules;
    }

    /** For patterns on the file system of {@code location}. The rules must be ones with links resolved. */
    public static Glob on(Location location, PathRules rules, Configuration conf) {
        return new Glob(Tree.of(location, rules, conf), rules);
    }

    /** One that runs {@code beforeEachCall}, which may block, before it looks at a path or lists a folder. */
    public Glob paced(Runnable beforeEachCall) {
        Tree paced = new Tree() {
            @Override
            public Optional<ListedPath> find(Location location) throws IOException {
                beforeEachCall.run();
                return tree.find(location);
            }

            @Override
            public List<ListedPath> children(ListedPath folder, Predicate<String> wanted) throws IOException {
                beforeEachCall.run();
                return tree.children(folder, wanted);
            }
        };
        return new Glob(paced, rules);
    }

    /**
     * The files and folders that match, in no order, less those that the rules deny.
     *
     * @throws JobException FORBIDDEN, if the pattern or a link leads outside the allowed prefixes
     */
    public List<ListedPath> match(Location pattern) throws IOException {
        return match(pattern, denied -> {});
    }

    /** As {@link #match(Location)}, telling {@code leftOut} of each match that the rules deny. */
    public List<ListedPath> match(Location pattern, Consumer<ListedPath> leftOut) throws IOException {
        rules.check(pattern, pattern);
        List<ListedPath> permitted = new ArrayList<>();
        for (ListedPath entry : matchAll(pattern)) {
            if (rules.denies(entry.real())) {
                leftOut.accept(entry);
            } else {
                permitted.add(entry);
            }
        }
        return permitted;
    }

    private List<ListedPath> matchAll(Location pattern) throws IOException {
        Optional<ListedPath> literal = tree.find(pattern);
        if (literal.isPresent() || pattern.names().stream().noneMatch(SPECIAL::matchesAnyOf)) {
            return literal.stream().toList();
        }
        List<ListedPath> matches = new ArrayList<>();
        for (Location alternative : alternatives(pattern)) {
            rules.check(alternative, alternative);
            match(alternative.root(), alternative.names(), matches);
        }
        return matches;
    }

    private void match(Location reached, List<String> names, List<ListedPath> matches) throws IOException {
        int next = 0;
        for (; next < names.size() && SPECIAL.matchesNoneOf(names.get(next)); next++) {
            reached = reached.child(names.get(next));
        }
        if (next == names.size()) {
            tree.find(reached).ifPresent(matches::add);
            return;
        }
        List<String> rest = names.subList(next + 1, names.size());
        for (ListedPath entry : matchName(reached, names.get(next))) {
            if (rest.isEmpty()) {
                matches.add(entry);
            } else if (entry.status().isDirectory() && !rules.denies(entry.real())) {
                match(entry.shown(), rest, matches);
            }
        }
    }

    private List<ListedPath> matchName(Location parent, String name) throws IOException {
        Optional<ListedPath> literal = tree.find(parent.child(name));
        if (literal.isPresent()) {
            return List.of(literal.get());
        }
        Optional<GlobPattern> glob = compile(name);
        Optional<ListedPath> folder =
                tree.find(parent).filter(entry -> entry.status().isDirectory());
        return glob.isEmpty() || folder.isEmpty()
                ? List.of()
                : tree.children(
                        folder.get(),
                        child -> !HiddenNames.isHidden(child) && glob.get().matches(child));
    }

    public static boolean isValid(String name) {
        return compile(name).isPresent();
    }

    /** A name such as {@code a[} is no glob, and can only be meant literally. */
    private static Optional<GlobPattern> compile(String name) {
        try {
            return Optional.of(new GlobPattern(name));
        } catch (RuntimeException syntax) {
            // The exception's class is one of Hadoop's relocated ones.
            return Optional.empty();
        }
    }

    /** Spells out braces that span names, as in <code>{a/b,c}</code>. */
    private static List<Location> alternatives(Location pattern) throws IOException {
        if (pattern.names().stream().allMatch(name -> count('{', name) == count('}', name))) {
            return List.of(pattern);
        }
        String text = pattern.toString();
        int groups = count('{', text);
        // Commas give the most alternatives when they are spread evenly over the groups.
        if (Math.pow(1 + (double) count(',', text) / groups, groups) > MAX_ALTERNATIVES) {
            throw JobException.invalid(Texts.quote(pattern) + " has braces for more than " + MAX_ALTERNATIVES
                    + " paths. Keep each pair of braces within one name, or use * or [...].");
        }
        return GlobExpander.expand(text).stream().map(Location::parse).toList();
    }

    private static int count(char character, String text) {
        return CharMatcher.is(character).countIn(text);
    }
}
