package dev.bobbin.jobtype.wordcount.input;

import static java.util.Objects.requireNonNull;

import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.jobtype.listing.Glob;
import dev.bobbin.jobtype.listing.ListedPath;
import dev.bobbin.jobtype.listing.Tree;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.names.HiddenNames;
import dev.bobbin.tasks.names.Selection;
import dev.bobbin.tasks.text.archive.ArchiveFormat;
import dev.bobbin.tenant.PathRules;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/** The files that a job's inputs stand for, each once. It fails rather than let a job count only some of them. */
public final class InputFiles {
    private final PathRules rules;
    private final Selection selection;
    private final int maxFiles;
    private final EarlierResults earlierResults;
    private final Configuration conf;
    private final Map<Location, ListedPath> files = new HashMap<>();
    private final Map<Location, String> globbedPaths = new HashMap<>();
    private final Set<Location> unfinished = new LinkedHashSet<>();
    private final List<Location> empty = new ArrayList<>();
    private final Set<Location> leftOut = new LinkedHashSet<>();
    private boolean locating = true;

    public InputFiles(Configuration conf, PathRules rules, Selection selection, Location outputPath, int maxFiles) {
        this.selection = selection;
        this.earlierResults = new EarlierResults(FileSteps.on(conf), outputPath);
        this.rules = rules;
        this.maxFiles = maxFiles;
        this.conf = conf;
    }

    /** For a job that runs in the service, where it does not matter which nodes store a file. */
    public void leaveOutBlockLocations() {
        locating = false;
    }

    /** Adds a file, a folder with all below it, or a glob. */
    public void add(Location input) throws IOException {
        boolean found = FileFaults.explain(input, ErrorCode.INPUT_NOT_FOUND, () -> {
            List<ListedPath> matches =
                    new Glob(treeOf(input), rules).match(input, denied -> leftOut.add(denied.shown()));
            if (matches.isEmpty()) {
                throw notFound(input, "does not exist and matches nothing. Check the path and its letter case.");
            }
            return addAll(input, matches);
        });
        if (!found) {
            empty.add(input);
        }
    }

    /** Adds one upload, which the other rules deny. Its name is never a glob. */
    public void addUploaded(Location file, PathRules uploadRules) throws IOException {
        ListedPath found = Tree.of(file, uploadRules, conf, locating)
                .find(file)
                .filter(entry -> entry.status().isFile())
                .orElseThrow(
                        () -> notFound(file, "is an upload that has expired or was deleted. Upload the file again."));
        if (ArchiveFormat.isWanted(file.name(), selection)) {
            addFile(found, file.name());
        } else {
            empty.add(file);
        }
    }

    /** Adds the files that an ingest brought into {@code root}, be they hidden or not, but for clutter. */
    public void addIngested(Location root, List<Location> brought) throws IOException {
        List<Location> wanted = brought.stream()
                .filter(file -> namesBelow(root, file).stream().noneMatch(HiddenNames::isClutter))
                .filter(file -> ArchiveFormat.isWanted(pathBelow(root, file), selection))
                .toList();
        wanted.forEach(file -> rules.check(file, file));
        Map<Location, Set<String>> byFolder = wanted.stream()
                .collect(Collectors.groupingBy(
                        Location::parent, Collectors.mapping(Location::name, Collectors.toSet())));
        for (Map.Entry<Location, Set<String>> group : byFolder.entrySet()) {
            Location parent = group.getKey();
            Set<String> missing = new TreeSet<>(group.getValue());
            for (ListedPath entry :
                    FileFaults.explain(parent, ErrorCode.INPUT_NOT_FOUND, () -> find(parent, missing))) {
                if (entry.status().isFile()) {
                    missing.remove(entry.shown().name());
                    addFile(entry, pathBelow(root, entry.shown()));
                }
            }
            if (!missing.isEmpty()) {
                throw notFound(
                        parent.child(missing.iterator().next()),
                        "was ingested but is gone. Ingest it again, or name the files in inputPaths.");
            }
        }
    }

    /** Sorted by the path that is shown. */
    public List<ListedPath> files() {
        TreeMap<String, ListedPath> sorted = new TreeMap<>();
        files.values().forEach(file -> sorted.put(file.shown().toString(), file));
        return List.copyOf(sorted.values());
    }

    /** What lay in a folder or matched a glob, but is out of jobs' reach. */
    public List<Location> leftOut() {
        return List.copyOf(leftOut);
    }

    /** What {@code include} and {@code exclude} are matched against: its path below the input that led to it. */
    public String globbedPath(ListedPath file) {
        return requireNonNull(globbedPaths.get(file.real()));
    }

    /** What was passed over because an upload or a copy has not given it its final name. */
    public List<Location> unfinished() {
        return List.copyOf(unfinished);
    }

    /** The inputs that exist, but led to no file. */
    public List<Location> empty() {
        return List.copyOf(empty);
    }

    private Tree treeOf(Location location) {
        return Tree.of(location, rules, conf, locating);
    }

    private List<ListedPath> find(Location parent, Set<String> names) throws IOException {
        Tree tree = treeOf(parent);
        if (names.size() == 1) {
            return tree.find(parent.child(names.iterator().next())).stream().toList();
        }
        Optional<ListedPath> folder =
                tree.find(parent).filter(entry -> entry.status().isDirectory());
        return folder.isPresent() ? tree.children(folder.get(), names::contains) : List.of();
    }

    /** Returns whether they hold any file, be it one that another input has added. */
    private boolean addAll(Location input, List<ListedPath> matches) throws IOException {
        Tree tree = treeOf(input);
        Set<Location> visited = new HashSet<>();
        boolean found = false;
        for (ListedPath match : matches) {
            if (isUnfinishedMatch(input.name(), match.shown().name())) {
                unfinished.add(match.shown());
            } else {
                found |= addTree(input, match, tree, visited);
            }
        }
        return found;
    }

    /** As with {@code include}, {@code *} passes over {@code x.tmp} and {@code *.tmp} asks for it. */
    private boolean isUnfinishedMatch(String glob, String name) {
        return !glob.equals(name)
                && selection.looksUnfinished(name)
                && Glob.isValid(glob)
                && new Selection(List.of(glob), List.of()).looksUnfinished(name);
    }

    private boolean addTree(Location input, ListedPath top, Tree tree, Set<Location> visited) throws IOException {
        boolean inFolder = top.status().isDirectory();
        Location root = inFolder ? top.shown() : top.shown().parent();
        boolean found = false;
        Deque<ListedPath> waiting = new ArrayDeque<>(List.of(top));
        while (!waiting.isEmpty()) {
            ListedPath entry = waiting.pop();
            String path = pathBelow(root, entry.shown());
            if (rules.denies(entry.real())) {
                leftOut.add(entry.shown());
            } else if (entry.status().isDirectory()) {
                if (visited.add(entry.real())) {
                    tree.below(entry, name -> selection.entersFolder(path.isEmpty() ? name : path + "/" + name))
                            .forEach(waiting::push);
                }
            } else if (ArchiveFormat.isWanted(path, selection) && !earlierResults.hide(entry, input)) {
                if (inFolder && selection.looksUnfinished(path)) {
                    unfinished.add(entry.shown());
                } else {
                    addFile(entry, path);
                    found = true;
                }
            }
        }
        return found;
    }

    private static String pathBelow(Location root, Location location) {
        return String.join("/", namesBelow(root, location));
    }

    private static List<String> namesBelow(Location root, Location location) {
        return location.names().subList(root.names().size(), location.names().size());
    }

    private void addFile(ListedPath file, String globbedPath) {
        globbedPaths.putIfAbsent(file.real(), globbedPath);
        // A file that is also reached by a link goes by its own name.
        files.merge(file.real(), file, (first, second) -> second.shown().equals(second.real()) ? second : first);
        if (files.size() > maxFiles) {
            throw new JobException(
                    ErrorCode.INPUT_TOO_LARGE,
                    "The inputs hold more than " + maxFiles
                            + " files. Split the job, or ask the operator to raise bobbin.wordcount.max-files.");
        }
    }

    private static JobException notFound(Location input, String reason) {
        return new JobException(ErrorCode.INPUT_NOT_FOUND, "The input " + Texts.quote(input) + " " + reason);
    }
}
