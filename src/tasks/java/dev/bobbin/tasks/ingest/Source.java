package dev.bobbin.tasks.ingest;

import dev.bobbin.tasks.ingest.remote.Connections;
import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import dev.bobbin.tasks.protocol.AfterCopy;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Fault;
import dev.bobbin.tasks.protocol.IngestOrder;
import dev.bobbin.tasks.protocol.Removal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The files on the server: whether they have changed, and their removal once they are copied. */
public final class Source {
    static final String CHANGED = "It changed while it was being copied.";

    private final IngestOrder order;
    private final Connections connections;
    private final Map<String, Predicate<String>> lastListings = new ConcurrentHashMap<>();

    public Source(IngestOrder order, Connections connections) {
        this.order = order;
        this.connections = connections;
    }

    String path(IngestFile file) {
        return RemotePaths.join(order.root, file.name());
    }

    static boolean differs(IngestFile file, @Nullable RemoteEntry now) {
        return now != null && (now.size() != file.size() || now.time() != file.time());
    }

    static Fault faultOf(RemoteException e) {
        return e.isPassing() ? Fault.PASSING : Fault.PERMANENT;
    }

    /**
     * Defers the files, fetched or failed, that are no longer as they were listed. A fetched file that has gone is
     * kept: some servers delete what has been downloaded.
     */
    List<IngestFile> recheck(List<IngestFile> files) throws InterruptedException {
        if (files.isEmpty()) {
            return files;
        }
        List<String> paths = files.stream().map(this::path).collect(Collectors.toList());
        Map<String, RemoteEntry> now;
        try {
            now = connections.use(server -> server.stat(paths));
        } catch (RemoteException e) {
            String why = "Cannot check that it is unchanged. " + e.getMessage();
            return files.stream()
                    .map(file -> file.fault() == Fault.NONE ? file.failed(faultOf(e), why) : file)
                    .collect(Collectors.toList());
        }
        Map<String, Predicate<String>> listings = new HashMap<>();
        List<IngestFile> checked = new ArrayList<>();
        for (IngestFile file : files) {
            RemoteEntry entry = now.get(path(file));
            if (differs(file, entry)) {
                checked.add(file.deferred(CHANGED));
            } else if (entry == null && file.fault() != Fault.NONE && !isListed(path(file), listings)) {
                checked.add(file.deferred("It was renamed or deleted before it could be copied."));
            } else {
                checked.add(file);
            }
        }
        return checked;
    }

    /** A server can deny that a forbidden file exists, and still list it. */
    private boolean isListed(String path, Map<String, Predicate<String>> listings) throws InterruptedException {
        String folder = RemotePaths.parent(path);
        Predicate<String> listed = listings.get(folder);
        if (listed == null) {
            try {
                Set<String> names = connections.use(server -> server.list(folder)).stream()
                        .map(RemoteEntry::name)
                        .collect(Collectors.toSet());
                listed = names::contains;
            } catch (RemoteException e) {
                listed = name -> true;
            }
            listings.put(folder, listed);
        }
        return listed.test(RemotePaths.name(path));
    }

    /** Applies {@code afterCopy} to a file that is as it was listed, and returns it with its {@link Removal}. */
    public IngestFile release(IngestFile file) throws InterruptedException {
        if (!order.removes(file)) {
            return file;
        }
        RemoteException refusal;
        try {
            Optional<IngestFile> found = connections.use(server -> release(file, server));
            if (found.isPresent()) {
                return found.get();
            }
            refusal = RemoteException.passing("The server lists it, but does not give its size and time.");
        } catch (RemoteException e) {
            refusal = e;
        }
        if (hasGone(path(file))) {
            return file.as(file.outcome(), Fault.NONE, "It was no longer to be found at the source.")
                    .withRemoval(Removal.DONE);
        }
        String verb = order.afterCopy == AfterCopy.DELETE ? "deleted" : "moved";
        return file.as(
                        file.outcome(),
                        faultOf(refusal),
                        "Copied, but not " + verb + " at the source. " + refusal.getMessage())
                .withRemoval(refusal.isPassing() ? file.removal() : Removal.stayed(file.removal()));
    }

    /** Empty if the server denies that the file is there. */
    private Optional<IngestFile> release(IngestFile file, RemoteServer server) throws IOException {
        String destination = order.afterCopy == AfterCopy.MOVE ? freeDestination(file, server) : null;
        String path = path(file);
        RemoteEntry now = server.stat(Collections.singletonList(path)).get(path);
        if (now == null) {
            return Optional.empty();
        }
        if (differs(file, now)) {
            return Optional.of(
                    file.as(file.outcome(), Fault.NONE, "It changed after it was copied, and stays at the source."));
        }
        if (destination == null) {
            server.delete(path);
        } else {
            server.move(path, destination);
        }
        return Optional.of(file.withRemoval(Removal.DONE));
    }

    /** A folder is listed again only for a file that the server denies and that the last listing still had. */
    private boolean hasGone(String path) throws InterruptedException {
        try {
            if (connections
                    .use(server -> server.stat(Collections.singletonList(path)))
                    .containsKey(path)) {
                return false;
            }
        } catch (RemoteException e) {
            return false;
        }
        if (isListed(path, lastListings)) {
            lastListings.remove(RemotePaths.parent(path));
        }
        return !isListed(path, lastListings);
    }

    /** Yesterday's file of the same name must survive, and a rename would replace it on most servers. */
    private String freeDestination(IngestFile file, RemoteServer server) throws IOException {
        String wanted = RemotePaths.join(order.moveTo, file.name());
        String stamped = wanted + "." + order.run;
        Set<String> taken = server.stat(Arrays.asList(wanted, stamped)).keySet();
        return !taken.contains(wanted) ? wanted : !taken.contains(stamped) ? stamped : wanted + "." + UUID.randomUUID();
    }
}
