package dev.bobbin.tasks.ingest.ftp;

import dev.bobbin.tasks.ingest.ftp.Dialect.Answer;
import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteEntry.Kind;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Lists folders over FTP, with the most exact commands that the server has. */
final class Lister {
    private static final Pattern TRUNCATED = Pattern.compile("(?i)truncated");
    private static final Pattern UNOPENED = Pattern.compile("(?i)failed to open");

    private final ServerAccess access;
    private final Dialect dialect;
    private final Control control;
    private final DataChannel data;
    private final boolean offersMachineListing;

    Lister(ServerAccess access, Dialect dialect, Control control, DataChannel data, boolean offersMachineListing) {
        this.access = access;
        this.dialect = dialect;
        this.control = control;
        this.data = data;
        this.offersMachineListing = offersMachineListing;
    }

    boolean usesMachineListing() {
        return offersMachineListing && !dialect.refusesMachineListing;
    }

    Reply enter(String folder) throws IOException {
        // The slash guards a trailing space.
        return control.ask("CWD " + folder + (folder.endsWith(" ") ? "/" : ""));
    }

    List<RemoteEntry> list(String folder) throws IOException {
        // A listing's own argument would be read as a glob or an option.
        enter(folder).expect(2);
        if (usesMachineListing()) {
            try {
                return withHidden("MLSD", folder);
            } catch (RemoteException e) {
                if (control.getReplyCode() != 500 && control.getReplyCode() != 502) {
                    throw e;
                }
                dialect.refusesMachineListing = true;
            }
        }
        return withExactTimes(folder, withHidden("LIST", folder));
    }

    /** From the folder's own entry, where the server has one. */
    long folderTime(String folder) throws IOException {
        enter(folder).expect(2);
        if (usesMachineListing()) {
            return control.ask("MLST").entry().map(RemoteEntry::time).orElse(RemoteEntry.UNKNOWN_TIME);
        }
        long listed = fetchAll("LIST -a", folder).stream()
                .filter(entry -> entry.name().equals("."))
                .mapToLong(RemoteEntry::time)
                .findFirst()
                .orElse(RemoteEntry.UNKNOWN_TIME);
        long lead = dialect.listingLead.get();
        return listed == RemoteEntry.UNKNOWN_TIME || lead == Long.MIN_VALUE ? listed : listed - lead;
    }

    /** Some servers need {@code -a}, some refuse it, and some take it for a name: the first listings try both ways. */
    private List<RemoteEntry> withHidden(String command, String folder) throws IOException {
        Answer known = dialect.takesAllOption;
        List<RemoteEntry> plain = fetch(known == Answer.YES ? command + " -a" : command, folder);
        if (known != Answer.UNKNOWN) {
            return plain;
        }
        List<RemoteEntry> all;
        try {
            all = fetch(command + " -a", folder);
        } catch (RemoteException e) {
            dialect.takesAllOption = e.isPassing() ? Answer.UNKNOWN : Answer.NO;
            return plain;
        }
        Set<String> missed = plain.stream().map(RemoteEntry::name).collect(Collectors.toCollection(HashSet::new));
        boolean mayBeAName = missed.contains("-a");
        all.removeIf(entry -> entry.kind() == Kind.GARBLED && entry.name().contains("-a"));
        all.forEach(entry -> missed.remove(entry.name()));
        if (!plain.isEmpty() && missed.isEmpty() && !mayBeAName) {
            dialect.takesAllOption = Answer.YES;
        }
        return missed.isEmpty() || (!mayBeAName && missed.size() < plain.size()) ? all : plain;
    }

    private List<RemoteEntry> fetch(String command, String folder) throws IOException {
        List<RemoteEntry> entries = fetchAll(command, folder);
        entries.removeIf(RemoteEntry::isSelfOrParent);
        access.checkListing(folder, entries.size());
        return entries;
    }

    private List<RemoteEntry> fetchAll(String command, String folder) throws IOException {
        data.connect();
        Reader text = new InputStreamReader(data.start(command), access.charset());
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        List<RemoteEntry> entries = new ArrayList<>();
        try {
            ListingReader lines = new ListingReader(text);
            for (String line = lines.next(); line != null; line = lines.next()) {
                (command.startsWith("MLSD") ? ListingLines.machine(line) : ListingLines.human(line, today))
                        .ifPresent(entries::add);
                access.checkListing(folder, entries.size() - 2);
            }
        } catch (RemoteException e) {
            data.finish(false);
            throw e;
        }
        Reply end = data.finish(true).expect(2);
        if (TRUNCATED.matcher(end.text()).find()) {
            throw RemoteException.permanent("The server cut the listing short at its limit: " + end
                    + ". Raise that limit (LimitRecursion in Pure-FTPd), or split the folder.");
        }
        if (UNOPENED.matcher(end.text()).find()) {
            throw RemoteException.permanent("The server answered: " + end);
        }
        return entries;
    }

    /** LIST gives the minute at best, in an unknown time zone. */
    private List<RemoteEntry> withExactTimes(String folder, List<RemoteEntry> entries) throws IOException {
        int step = 2_000;
        for (int from = 0; from < entries.size(); from += step) {
            List<Integer> asked = new ArrayList<>();
            List<String> questions = new ArrayList<>();
            for (int i = from; i < Math.min(entries.size(), from + step); i++) {
                String name = entries.get(i).name();
                if (entries.get(i).kind() == Kind.FILE && Control.canSend(name) && !name.contains("/")) {
                    asked.add(i);
                    questions.add("MDTM " + control.argument(RemotePaths.join(folder, name)));
                }
            }
            List<Reply> replies = control.askAll(questions);
            for (int i = 0; i < asked.size(); i++) {
                RemoteEntry listed = entries.get(asked.get(i));
                long time = timeIn(replies.get(i));
                if (time != RemoteEntry.UNKNOWN_TIME) {
                    learnLead(listed.time(), time);
                    entries.set(asked.get(i), new RemoteEntry(listed.name(), Kind.FILE, listed.size(), time));
                }
            }
        }
        return entries;
    }

    /** LIST shows an old file's date alone, which is read as midnight. */
    private void learnLead(long listed, long exact) {
        if (listed != RemoteEntry.UNKNOWN_TIME && listed % TimeUnit.DAYS.toMillis(1) != 0) {
            long minute = TimeUnit.MINUTES.toMillis(1);
            dialect.listingLead.accumulate(listed - exact / minute * minute);
        }
    }

    static long timeIn(Reply reply) {
        return reply.isDone() ? ListingLines.time(reply.text()) : RemoteEntry.UNKNOWN_TIME;
    }
}
