package dev.bobbin.jobtype.ingest;

import dev.bobbin.tasks.ingest.mirror.TargetNames;
import dev.bobbin.tasks.ingest.remote.Connections;
import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteEntry.Kind;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds what the links in one folder lead to. */
final class Links {
    /**
     * A link that leads nowhere is still a link here.
     *
     * @param folders the names of the entries that were links to folders
     */
    record Followed(List<RemoteEntry> entries, Set<String> folders) {}

    private Links() {}

    static Followed follow(Connections connections, String folder, List<RemoteEntry> listed)
            throws RemoteException, InterruptedException {
        List<String> links = listed.stream()
                .filter(Links::isLink)
                .map(link -> RemotePaths.join(folder, link.name()))
                .toList();
        Map<String, RemoteEntry> targets = links.isEmpty() ? Map.of() : connections.use(server -> server.stat(links));
        Followed followed = new Followed(new ArrayList<>(), new HashSet<>());
        for (RemoteEntry entry : listed) {
            String path = RemotePaths.join(folder, entry.name());
            RemoteEntry target = targets.get(path);
            // FTP describes only files.
            if (isLink(entry) && (target == null || target.kind() == Kind.LINK)) {
                target = canList(connections, path) ? new RemoteEntry("", Kind.FOLDER, 0, entry.time()) : null;
            }
            if (target == null) {
                followed.entries.add(entry);
                continue;
            }
            followed.entries.add(new RemoteEntry(entry.name(), target.kind(), target.size(), target.time()));
            if (target.kind() == Kind.FOLDER) {
                followed.folders.add(entry.name());
            }
        }
        return followed;
    }

    private static boolean isLink(RemoteEntry entry) {
        return entry.kind() == Kind.LINK && TargetNames.isPlain(entry.name());
    }

    private static boolean canList(Connections connections, String path) throws RemoteException, InterruptedException {
        try {
            connections.use(server -> server.list(path));
            return true;
        } catch (RemoteException e) {
            if (e.isPassing()) {
                throw e;
            }
            return false;
        }
    }
}
