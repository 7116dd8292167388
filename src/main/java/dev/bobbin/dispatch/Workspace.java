package dev.bobbin.dispatch;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.jobtype.CleanUpHook;
import dev.bobbin.model.JobException;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Launch;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jboss.logging.Logger;

/** The folders of one installation's attempts. They can hold credentials, so none may stay behind. */
final class Workspace {
    private static final Logger LOG = Logger.getLogger(Workspace.class);
    private static final FsPermission OWNER_ONLY = FsPermission.createImmutable((short) 0700);

    private final Hadoop hadoop;
    private final String installation;
    private final Tenants tenants;
    private final Users users;
    private final FolderRemoval removal;
    private final Map<Optional<String>, Set<Path>> seenEnded = new ConcurrentHashMap<>();
    private final Set<Optional<String>> unlisted = ConcurrentHashMap.newKeySet();

    Workspace(Hadoop hadoop, String installation, Tenants tenants, Users users, List<CleanUpHook> hooks) {
        this.removal = new FolderRemoval(hadoop.conf(), hooks);
        this.tenants = tenants;
        this.users = users;
        this.hadoop = hadoop;
        this.installation = installation;
    }

    /** A new one for each staging, because an old leader may be staging the same attempt. */
    AttemptFolder create(AttemptKey attempt) throws IOException {
        String name = attempt + "-" + UUID.randomUUID().toString().substring(24);
        AttemptFolder folder = new AttemptFolder(new Path(root(), name), hadoop.conf());
        if (!folder.fileSystem().mkdirs(folder.path(), OWNER_ONLY)) {
            throw new IOException("Could not create " + folder.path());
        }
        return folder;
    }

    AttemptFolder of(Launch launch) throws IOException {
        return AttemptFolder.at(launch.folder(), hadoop.conf());
    }

    static String installationOf(Launch launch) {
        return new Path(URI.create(launch.folder())).getParent().getName();
    }

    /** What cannot be deleted now is left to the sweep. */
    void delete(Path path) {
        removal.remove(List.of(path));
    }

    /** The Hadoop users that own attempts' folders. Empty stands for the service's own. */
    List<Optional<String>> users() {
        return tenants.all().stream().map(Tenant::runAs).distinct().toList();
    }

    /**
     * Deletes one user's folders of attempts that have ended, whoever made them. Each must be seen by two sweeps, which
     * gives a killed application's last tasks time to stop writing. It never throws, and waits for no other user.
     */
    void sweep(Optional<String> user, Predicate<AttemptKey> hasEnded) {
        try {
            seenEnded.put(user, users.as(user, () -> {
                Set<Path> ended = endedFolders(hasEnded);
                Set<Path> seenBefore = seenEnded.getOrDefault(user, Set.of());
                removal.remove(ended.stream().filter(seenBefore::contains).toList());
                return ended;
            }));
            unlisted.remove(user);
        } catch (IOException | RuntimeException e) {
            LOG.logf(
                    unlisted.add(user) ? Logger.Level.WARN : Logger.Level.DEBUG,
                    "Could not list the attempts' folders of %s, and will keep trying: %s",
                    user.orElse("the service's user"),
                    e instanceof JobException ? e.getMessage() : e);
        }
    }

    private Set<Path> endedFolders(Predicate<AttemptKey> hasEnded) throws IOException {
        try {
            return Stream.of(root().getFileSystem(hadoop.conf()).listStatus(root()))
                    .map(FileStatus::getPath)
                    .filter(folder -> AttemptKey.startOf(folder.getName())
                            .filter(hasEnded)
                            .isPresent())
                    .collect(Collectors.toSet());
        } catch (FileNotFoundException noAttemptYet) {
            return Set.of();
        }
    }

    private Path root() throws IOException {
        return new Path(hadoop.workFolder(), "attempts/" + installation);
    }
}
