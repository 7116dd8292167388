package dev.bobbin.tasks.text.read;

import dev.bobbin.tasks.protocol.TaskException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.io.WritableUtils;

/** What reading found out about a job's inputs, or about some sections of them. Threads may share it. */
public final class InputFindings {
    /** A member counts once more for each so many characters of its name, since the limit is there for memory. */
    private static final int CHARACTERS_OF_A_MEMBER = 256;

    private static final int MOST_NAMED = 20;

    private final int maxMembers;
    private final SortedMap<Integer, TextReport> files = new TreeMap<>();
    private final Set<Integer> archives = new HashSet<>();
    private final Map<Integer, List<TextReport>> members = new HashMap<>();
    private final SortedSet<String> unfinished = new TreeSet<>();
    private final UnreadableFiles unreadable = new UnreadableFiles();
    private long memberWeight;
    private volatile boolean failed;

    public InputFindings(int maxMembers) {
        this.maxMembers = maxMembers;
    }

    synchronized void addFile(TextReport section, boolean isText) {
        files.merge(section.index(), section, TextReport::add);
        if (!isText) {
            archives.add(section.index());
        }
    }

    synchronized void addMember(TextReport member) throws TaskException {
        memberWeight += 1 + member.name().length() / CHARACTERS_OF_A_MEMBER;
        if (memberWeight > maxMembers) {
            throw new TaskException(
                    "INPUT_TOO_LARGE",
                    "The archives hold more than " + maxMembers
                            + " files. Split the job, or ask the operator to raise bobbin.wordcount.max-files.");
        }
        members.computeIfAbsent(member.index(), first -> new ArrayList<>()).add(member);
    }

    synchronized void addUnfinished(TextFile member) {
        addUnfinished(member.name());
    }

    private void addUnfinished(String name) {
        unfinished.add(name);
        if (unfinished.size() > MOST_NAMED) {
            unfinished.remove(unfinished.last());
        }
    }

    /** Throws the fault again if it is not the file's. */
    synchronized void addUnreadable(TextFile file, TaskException fault) throws TaskException {
        if (!fault.code().equals(TextFile.UNREADABLE)) {
            throw fault;
        }
        unreadable.add(file.name(), fault);
        failed = true;
    }

    /** Whether the job is sure to fail, so that there is no point in counting. */
    public boolean hasUnreadable() {
        return failed;
    }

    public synchronized void failIfUnreadable() throws TaskException {
        unreadable.failIfAny();
    }

    /** What was counted, in the order of the inputs, with each archive's members in its place. */
    public synchronized List<TextReport> texts() {
        List<TextReport> texts = new ArrayList<>();
        files.forEach((index, file) -> {
            if (archives.contains(index)) {
                members.getOrDefault(index, Collections.emptyList()).stream()
                        .sorted(Comparator.comparing(TextReport::name))
                        .forEach(texts::add);
            } else {
                texts.add(file);
            }
        });
        return texts;
    }

    public synchronized long storedBytes() {
        return files.values().stream().mapToLong(TextReport::size).sum();
    }

    /** The first few archives in which nothing was counted. */
    public synchronized List<String> emptyArchives() {
        return files.values().stream()
                .filter(file -> archives.contains(file.index()) && !members.containsKey(file.index()))
                .map(TextReport::name)
                .limit(MOST_NAMED)
                .collect(Collectors.toList());
    }

    /** The first few members that were left out for their temporary names. */
    public synchronized List<String> unfinishedMembers() {
        return new ArrayList<>(unfinished);
    }

    public synchronized void write(DataOutput out) throws IOException {
        out.writeInt(files.size());
        for (TextReport file : files.values()) {
            file.write(out);
            out.writeBoolean(!archives.contains(file.index()));
        }
        out.writeInt(members.values().stream().mapToInt(List::size).sum());
        for (List<TextReport> ofArchive : members.values()) {
            for (TextReport member : ofArchive) {
                member.write(out);
            }
        }
        WritableUtils.writeStringArray(out, unfinished.toArray(new String[0]));
        unreadable.write(out);
    }

    /** Takes in what another task wrote. */
    public synchronized void addFrom(DataInput in) throws IOException {
        for (int left = in.readInt(); left > 0; left--) {
            addFile(TextReport.read(in), in.readBoolean());
        }
        for (int left = in.readInt(); left > 0; left--) {
            addMember(TextReport.read(in));
        }
        Stream.of(WritableUtils.readStringArray(in)).forEach(this::addUnfinished);
        unreadable.addFrom(in);
    }
}
