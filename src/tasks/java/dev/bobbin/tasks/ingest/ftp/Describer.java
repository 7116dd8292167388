package dev.bobbin.tasks.ingest.ftp;

import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteEntry.Kind;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the size and time of files over FTP: by MLST, else by SIZE and MDTM, else in their folder's listing. */
final class Describer {
    private final Dialect dialect;
    private final Control control;
    private final Lister lister;

    Describer(Dialect dialect, Control control, Lister lister) {
        this.dialect = dialect;
        this.control = control;
        this.lister = lister;
    }

    Map<String, RemoteEntry> describe(List<String> files) throws IOException {
        Map<String, RemoteEntry> found = new HashMap<>();
        List<String> open = files.stream().filter(Control::canSend).collect(Collectors.toList());
        // First, because some servers give MDTM in another time zone than their listings.
        if (lister.usesMachineListing()) {
            open = byFacts(open, found);
        }
        byListing(bySizeAndTime(open, found), found);
        return found;
    }

    /** Returns the files that are still in doubt. */
    private List<String> byFacts(List<String> files, Map<String, RemoteEntry> found) throws IOException {
        Iterator<Reply> replies = ask(files, "MLST");
        List<String> open = new ArrayList<>();
        for (String file : files) {
            Optional<RemoteEntry> entry = replies.next().entry();
            // A server that takes the name for a glob describes something else, and only SIZE is sure to follow a link.
            if (entry.isPresent()
                    && entry.get().kind() != Kind.GARBLED
                    && entry.get().kind() != Kind.LINK
                    && RemotePaths.name(entry.get().name()).equals(RemotePaths.name(file))) {
                found.put(file, entry.get());
            } else {
                open.add(file);
            }
        }
        dialect.describesFiles = dialect.describesFiles || !found.isEmpty();
        return open;
    }

    private Set<String> bySizeAndTime(List<String> files, Map<String, RemoteEntry> found) throws IOException {
        Iterator<Reply> replies = ask(files, "SIZE", "MDTM");
        Map<String, Integer> open = new HashMap<>();
        for (String file : files) {
            Reply sizeReply = replies.next();
            long size = sizeReply.isDone() ? ListingLines.size(sizeReply.text()) : -1;
            long time = Lister.timeIn(replies.next());
            if (size < 0 || time == RemoteEntry.UNKNOWN_TIME) {
                open.put(file, sizeReply.code);
            } else {
                found.put(file, new RemoteEntry(RemotePaths.name(file), Kind.FILE, size, time));
                dialect.describesFiles = true;
            }
        }
        open.values().removeIf(code -> code == 550 && dialect.describesFiles);
        return open.keySet();
    }

    private void byListing(Set<String> files, Map<String, RemoteEntry> found) throws IOException {
        for (String folder : files.stream().map(RemotePaths::parent).collect(Collectors.toSet())) {
            if (lister.enter(folder).code == 550) {
                continue;
            }
            for (RemoteEntry entry : lister.list(folder)) {
                String path = RemotePaths.join(folder, entry.name());
                if (files.contains(path)) {
                    found.put(path, entry);
                }
            }
        }
    }

    private Iterator<Reply> ask(List<String> files, String... verbs) throws IOException {
        List<String> questions = new ArrayList<>();
        for (String file : files) {
            String argument = control.argument(file);
            Arrays.stream(verbs).forEach(verb -> questions.add(verb + " " + argument));
        }
        return control.askAll(questions).iterator();
    }
}
