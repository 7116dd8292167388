package dev.bobbin.dispatch;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Scratch;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.engine.yarn.HistoryHandOver;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Launch;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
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
    private final Map<Optional<String>, Set<Path>> seenEnded = new HashMap<>();

    Workspace(Hadoop hadoop, String installation, Tenants tenants, Users users) {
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

    /** On failure, the next {@link #sweep} tries again. */
    void delete(Path path) {
        try {
            AttemptFolder folder = new AttemptFolder(path, hadoop.conf());
            HistoryHandOver.from(folder, hadoop.conf());
            Scratch.deleteAll(folder, hadoop.conf());
            folder.fileSystem().delete(path, true);
        } catch (IOException | RuntimeException e) {
            LOG.debugf(e, "Could not delete %s yet", path);
        }
    }

    /**
     * Deletes the folders of attempts that have ended, whoever made them. Each must be seen by two sweeps, which gives
     * a killed application's last tasks time to stop writing.
     */
    synchronized void sweep(Predicate<AttemptKey> hasEnded) {
        for (Optional<String> user :
                tenants.all().stream().map(Tenant::runAs).distinct().toList()) {
            try {
                seenEnded.put(user, users.as(user, () -> sweep(hasEnded, seenEnded.getOrDefault(user, Set.of()))));
            } catch (IOException | RuntimeException e) {
                LOG.debugf(e, "Could not list the attempts' folders");
            }
        }
    }

    private Set<Path> sweep(Predicate<AttemptKey> hasEnded, Set<Path> seenBefore) throws IOException {
        Set<Path> ended = new HashSet<>();
        for (FileStatus folder : root().getFileSystem(hadoop.conf()).listStatus(root())) {
            if (AttemptKey.startOf(folder.getPath().getName()).filter(hasEnded).isPresent()) {
                ended.add(folder.getPath());
            }
        }
        ended.stream().filter(seenBefore::contains).forEach(this::delete);
        return ended;
    }

    private Path root() throws IOException {
        return new Path(hadoop.workFolder(), "attempts/" + installation);
    }
}
