package dev.bobbin.jobtype.ingest;

import dev.bobbin.model.Texts;
import dev.bobbin.tasks.ingest.remote.Connections;
import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Neither FTP nor SFTP can ask for the time, so this has the server date an empty file or folder, and removes it. */
final class ClockProbe {
    /** Always the same, so that a server that refuses its removal is left with only one. */
    static final String NAME = ".bobbin-clock.tmp";

    private static final int TRIES = 3;

    private interface Change {
        void make(RemoteServer server) throws IOException;
    }

    private final Connections connections;
    private final String folder;
    private final String path;
    private final Consumer<String> warnings;

    ClockProbe(Connections connections, String folder, Consumer<String> warnings) {
        this.connections = connections;
        this.folder = folder;
        this.path = RemotePaths.join(folder, NAME);
        this.warnings = warnings;
    }

    /** Empty if the account may make neither. */
    OptionalLong read() throws InterruptedException {
        // Another job can remove it between the two calls.
        for (int tries = 0; tries < TRIES && succeeds(server -> server.createFile(path)); tries++) {
            OptionalLong time = fileTime();
            if (!succeeds(server -> server.delete(path)) && fileTime().isPresent()) {
                warnOfLitter();
            }
            if (time.isPresent()) {
                return time;
            }
        }
        boolean made = succeeds(server -> server.createFolder(path));
        OptionalLong time = made ? timeOf(path) : OptionalLong.empty();
        // One that could not be made may be left from a crash.
        if (!succeeds(server -> server.deleteFolder(path))
                && made
                && timeOf(path).isPresent()) {
            warnOfLitter();
        }
        return time;
    }

    /** It writes nothing. */
    OptionalLong lastChangeOfFolder() throws InterruptedException {
        return timeOf(folder);
    }

    private OptionalLong timeOf(String remoteFolder) throws InterruptedException {
        return answer(server -> server.folderTime(remoteFolder)).orElse(OptionalLong.empty());
    }

    private OptionalLong fileTime() throws InterruptedException {
        return answer(server -> server.stat(List.of(path))).map(found -> found.get(path)).stream()
                .mapToLong(RemoteEntry::time)
                .filter(time -> time != RemoteEntry.UNKNOWN_TIME)
                .findFirst();
    }

    private void warnOfLitter() {
        warnings.accept("Bobbin made the empty " + Texts.quote(path) + " to read the server's clock, and may not remove"
                + " it. It is never copied. The server's setting clock-probe=false stops this.");
    }

    private boolean succeeds(Change change) throws InterruptedException {
        return answer(server -> {
                    change.make(server);
                    return change;
                })
                .isPresent();
    }

    private <T> Optional<T> answer(Connections.Call<T> call) throws InterruptedException {
        try {
            return Optional.of(connections.use(call));
        } catch (RemoteException e) {
            return Optional.empty();
        }
    }
}
