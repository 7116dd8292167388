package dev.bobbin.jobtype.wordcount.input;

import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.jobtype.listing.Glob;
import dev.bobbin.jobtype.listing.ListedPath;
import dev.bobbin.jobtype.listing.Tree;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tenant.PathRules;
import java.io.IOException;
import java.util.ArrayDeque;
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
    private final int maxFiles;
    private final EarlierResults earlierResults;
    private final Configuration conf;
    private final Map<Location, ListedPath> files = new HashMap<>();
    private final Set<Location> leftOut = new LinkedHashSet<>();

    public InputFiles(Configuration conf, PathRules rules, Location outputPath, int maxFiles) {
        this.earlierResults = new EarlierResults(FileSteps.on(conf), outputPath);
        this.rules = rules;
        this.maxFiles = maxFiles;
        this.conf = conf;
    }

    /** Adds a file, a folder with all below it, or a glob. */
    public void add(Location input) throws IOException {
        boolean found = FileFaults.explain(input, ErrorCode.INPUT_NOT_FOUND, () -> {
            List<ListedPath> matches = Glob.on(input, rules, conf).match(input, denied -> leftOut.add(denied.shown()));
            if (matches.isEmpty()) {
                throw notFound(input, "does not exist and matches nothing. Check the path and its letter case.");
            }
            return addAll(input, matches);
        });
        if (!found) {
            throw notFound(
                    input,
                    "holds no file to count. Names that start with '_' or '.', and earlier results in outputPath,"
                            + " are read only when named outright.");
        }
    }

    /** Adds exactly these files, whatever their names. */
    public void addLiterally(List<Location> wanted) throws IOException {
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
                    addFile(entry);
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

    private List<ListedPath> find(Location parent, Set<String> names) throws IOException {
        Tree tree = Tree.of(parent, rules, conf);
        if (names.size() == 1) {
            return tree.find(parent.child(names.iterator().next())).stream().toList();
        }
        Optional<ListedPath> folder =
                tree.find(parent).filter(entry -> entry.status().isDirectory());
        return folder.isPresent() ? tree.children(folder.get(), names::contains) : List.of();
    }

    /** Returns whether they hold any file, be it one that another input has added. */
    private boolean addAll(Location input, List<ListedPath> matches) throws IOException {
        Tree tree = Tree.of(input, rules, conf);
        boolean found = false;
        Set<Location> visited = new HashSet<>();
        Deque<ListedPath> waiting = new ArrayDeque<>(matches);
        while (!waiting.isEmpty()) {
            ListedPath entry = waiting.pop();
            if (rules.denies(entry.real())) {
                leftOut.add(entry.shown());
            } else if (!entry.status().isDirectory()) {
                if (!earlierResults.hide(entry, input)) {
                    addFile(entry);
                    found = true;
                }
            } else if (visited.add(entry.real())) {
                tree.below(entry).forEach(waiting::push);
            }
        }
        return found;
    }

    private void addFile(ListedPath file) {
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
