package dev.bobbin.jobtype.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.ingest.mirror.TargetNames;
import dev.bobbin.tasks.ingest.remote.Connections;
import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteEntry.Kind;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.names.Selection;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Fault;
import dev.bobbin.tasks.protocol.IngestFile.Outcome;
import dev.bobbin.threads.Daemons;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Lists a server's tree, several folders at a time. Whatever cannot be copied is in the answer too, with the reason. */
final class SourceWalk {
    private static final int MAX_DEPTH = 100;
    private static final int MAX_PATH = 4_096;
    private static final int LOOP_PROOF = 4;

    /** File names are relative to the absolute {@code root}. */
    record Tree(String root, List<IngestFile> files, Markers markers) {}

    private record Folder(String name, int depth, @Nullable Listed parent, boolean behindLink) {}

    /** A folder above others, with a hash of its entries. */
    private record Listed(Folder folder, long content) {}

    private record Listing(
            Listed listed, List<RemoteEntry> entries, Set<String> linkedFolders, Optional<IngestFile> instead) {}

    private final Connections connections;
    private final ServerAccess access;
    private final Selection selection;
    private final Markers markers;
    private final boolean followsLinks;
    private final String root;
    private final String moveTo;
    private final int maxFiles;
    private final List<IngestFile> files = new ArrayList<>();
    private final Deque<Folder> unlisted = new ArrayDeque<>();
    private int folders;

    SourceWalk(Connections connections, ServerAccess access, IngestSpec spec, String root, String moveTo) {
        this.connections = connections;
        this.access = access;
        this.selection = spec.selection();
        this.markers = spec.markers();
        this.followsLinks = Boolean.TRUE.equals(spec.followLinks());
        this.root = root;
        this.moveTo = moveTo;
        this.maxFiles = Integer.parseInt(access.get(ServerAccess.Setting.MAX_ENTRIES));
    }

    Tree walk(int parallelism) throws RemoteException, InterruptedException {
        try {
            take(withLinks(list(new Folder("", 0, null, false))));
        } catch (RemoteException e) {
            return singleFile(e);
        }
        ExecutorService threads = Executors.newFixedThreadPool(parallelism, Daemons.named("ingest-list"));
        try {
            // Only a few listings are held at once.
            Deque<Future<Listing>> running = new ArrayDeque<>();
            while (!unlisted.isEmpty() || !running.isEmpty()) {
                while (!unlisted.isEmpty() && running.size() < parallelism) {
                    Folder folder = unlisted.pop();
                    running.add(threads.submit(() -> listOrReport(folder)));
                }
                take(running.remove().get());
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } finally {
            threads.shutdownNow();
        }
        return new Tree(root, files, markers);
    }

    private Tree singleFile(RemoteException refusal) throws RemoteException, InterruptedException {
        if (refusal.isPassing()) {
            throw refusal;
        }
        Optional<RemoteEntry> entry = describeRoot();
        String message = "Cannot list " + Texts.quote(root) + " on " + access + ". " + refusal.getMessage();
        if (entry.isEmpty()) {
            throw new JobException(ErrorCode.INPUT_NOT_FOUND, message + " Check sourcePath.");
        }
        if (entry.get().kind() != Kind.FILE) {
            throw RemoteException.permanent(message);
        }
        String folder = RemotePaths.parent(root);
        String name = RemotePaths.name(root);
        // Whoever names the file means it, whatever it is called.
        files.add(new IngestFile(name, entry.get().size(), entry.get().time()));
        for (String marker : markers.pathsFor(name)) {
            String path = RemotePaths.join(folder, marker);
            RemoteEntry found =
                    connections.use(server -> server.stat(List.of(path))).get(path);
            if (found != null) {
                markers.add(new IngestFile(marker, found.size(), found.time()));
            }
        }
        markers.keepShared(name);
        return new Tree(folder, files, markers);
    }

    private Optional<RemoteEntry> describeRoot() throws RemoteException, InterruptedException {
        if (root.equals("/")) {
            return Optional.of(new RemoteEntry("", Kind.FOLDER, 0, 0));
        }
        try {
            return Optional.ofNullable(
                    connections.use(server -> server.stat(List.of(root))).get(root));
        } catch (RemoteException e) {
            if (e.isPassing()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private Listing listOrReport(Folder folder) throws InterruptedException {
        IngestFile entry = new IngestFile(folder.name() + "/", 0, RemoteEntry.UNKNOWN_TIME);
        IngestFile instead;
        try {
            Listing listing = list(folder);
            if (!isLoop(listing.listed())) {
                return withLinks(listing);
            }
            instead = entry.as(Outcome.IGNORED, Fault.NONE, "It is a link to a folder above it.");
        } catch (RemoteException e) {
            instead =
                    entry.failed(e.isPassing() ? Fault.PASSING : Fault.PERMANENT, "Cannot list it. " + e.getMessage());
        }
        return new Listing(new Listed(folder, 0), List.of(), Set.of(), Optional.of(instead));
    }

    private Listing list(Folder folder) throws RemoteException, InterruptedException {
        List<RemoteEntry> entries = connections.use(server -> server.list(RemotePaths.join(root, folder.name())));
        entries.removeIf(entry -> entry.name().equals(ClockProbe.NAME));
        long content = entries.stream()
                .mapToLong(entry -> Hashing.farmHashFingerprint64()
                        .hashString(entry.name(), UTF_8)
                        .asLong())
                .sum();
        return new Listing(new Listed(folder, content), entries, Set.of(), Optional.empty());
    }

    private Listing withLinks(Listing listing) throws RemoteException, InterruptedException {
        if (!followsLinks) {
            return listing;
        }
        Links.Followed followed = Links.follow(
                connections, RemotePaths.join(root, listing.listed().folder().name()), listing.entries());
        return new Listing(listing.listed(), followed.entries(), followed.folders(), Optional.empty());
    }

    /**
     * Some servers show a link as a folder. One that has the names of a folder above it may still be real, as in {@code
     * data/data}, but not if the way between them can be taken again and again.
     */
    private boolean isLoop(Listed listed) throws RemoteException, InterruptedException {
        String name = listed.folder().name();
        for (Listed above = listed.folder().parent();
                above != null;
                above = above.folder().parent()) {
            if (above.content() == listed.content()) {
                String start = above.folder().name();
                String lap = start.isEmpty() ? "/" + name : name.substring(start.length());
                try {
                    if (list(new Folder(name + lap.repeat(LOOP_PROOF), 0, null, false))
                                    .listed()
                                    .content()
                            == listed.content()) {
                        return true;
                    }
                } catch (RemoteException e) {
                    if (e.isPassing()) {
                        throw e;
                    }
                }
            }
        }
        return false;
    }

    private void take(Listing listing) {
        listing.instead().ifPresent(files::add);
        Folder folder = listing.listed().folder();
        Set<String> seen = new HashSet<>();
        for (RemoteEntry entry : listing.entries()) {
            String name = (folder.name().isEmpty() ? "" : folder.name() + "/") + entry.name();
            Optional<String> flaw = flaw(entry, name, folder.depth());
            // Undecodable names can look alike.
            if (!seen.add(entry.name()) && flaw.isEmpty()) {
                continue;
            }
            boolean isMarker = entry.kind() == Kind.FILE && flaw.isEmpty() && markers.isMarker(name);
            if (isMarker) {
                markers.add(fileOf(name, entry, folder));
            } else if (entry.kind() != Kind.GARBLED && !isWanted(entry, name)) {
                if (!RemotePaths.join(root, name).equals(moveTo)) {
                    markers.keepFor(name);
                }
            } else if (flaw.isPresent()) {
                files.add(
                        new IngestFile(Texts.cap(name, MAX_PATH), 0, entry.time()).failed(Fault.PERMANENT, flaw.get()));
            } else if (entry.kind() == Kind.FOLDER) {
                unlisted.push(new Folder(
                        name,
                        folder.depth() + 1,
                        listing.listed(),
                        folder.behindLink() || listing.linkedFolders().contains(entry.name())));
                folders++;
            } else {
                files.add(judged(fileOf(name, entry, folder), entry.kind()));
            }
            if (files.size() + markers.size() + folders > maxFiles) {
                throw new JobException(
                        ErrorCode.INPUT_TOO_LARGE,
                        Texts.quote(root) + " has more than " + maxFiles
                                + " files and folders. Split the job with include or sourcePath, or raise bobbin.ingest.max-files.");
            }
        }
    }

    private boolean isWanted(RemoteEntry entry, String name) {
        return entry.kind() == Kind.FOLDER
                ? selection.entersFolder(name) && !RemotePaths.join(root, name).equals(moveTo)
                : selection.takesFile(name);
    }

    private static IngestFile fileOf(String name, RemoteEntry entry, Folder folder) {
        IngestFile file = new IngestFile(name, entry.kind() == Kind.FILE ? entry.size() : 0, entry.time());
        return folder.behindLink() ? file.behindLink() : file;
    }

    private IngestFile judged(IngestFile file, Kind kind) {
        if (kind == Kind.FILE) {
            return selection.looksUnfinished(file.name())
                    ? file.deferred("Its name is that of an unfinished upload. If it is data, name it in include.")
                    : file;
        }
        String link = followsLinks
                ? "It is a link that leads to nothing that can be read."
                : "It is a link. Set followLinks to copy what it leads to.";
        return file.as(Outcome.IGNORED, Fault.NONE, kind == Kind.LINK ? link : "It is not a regular file.");
    }

    private Optional<String> flaw(RemoteEntry entry, String name, int depth) {
        if (entry.kind() == Kind.GARBLED) {
            return Optional.of(
                    "This line of a listing is in no known form, or is the rest of a name with a line break.");
        }
        if (!TargetNames.isPlain(entry.name())) {
            return Optional.of("The server listed a name that leads out of its folder.");
        }
        if (name.indexOf('\uFFFD') >= 0) {
            return Optional.of("The name is not valid " + access.charset() + ". Set "
                    + access.setting(ServerAccess.Setting.CHARSET) + " to the charset of the server's names.");
        }
        return name.length() > MAX_PATH || depth >= MAX_DEPTH || (entry.kind() == Kind.FILE && entry.size() < 0)
                ? Optional.of("Its path has over " + MAX_DEPTH + " folders or " + MAX_PATH
                        + " characters, or its size is negative.")
                : Optional.empty();
    }
}
