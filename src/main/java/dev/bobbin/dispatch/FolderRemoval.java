package dev.bobbin.dispatch;

import dev.bobbin.cluster.files.Scratch;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.engine.yarn.HistoryHandOver;
import dev.bobbin.jobtype.CleanUpHook;
import dev.bobbin.tasks.attempt.Applications;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.threads.Daemons;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.jboss.logging.Logger;

/**
 * Removes the folders of ended attempts, secrets first. The rest involves the file systems that jobs write to, which
 * can hang, so it is done on threads that each Hadoop user has for it.
 */
final class FolderRemoval {
    private static final Logger LOG = Logger.getLogger(FolderRemoval.class);
    private static final int THREADS_PER_USER = 8;
    private static final int PATIENCE_SECONDS = 1;

    private interface Step {
        void take(AttemptFolder folder) throws IOException;
    }

    private final Configuration conf;
    private final List<CleanUpHook> hooks;
    private final Map<String, Executor> threadsByUser = new ConcurrentHashMap<>();
    // By name, because one folder's path can be spelt in several ways.
    private final Set<String> underWay = ConcurrentHashMap.newKeySet();
    private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();

    FolderRemoval(Configuration conf, List<CleanUpHook> hooks) {
        this.conf = conf;
        this.hooks = hooks;
    }

    /** Acts as the current Hadoop user, and never throws. It deletes the secrets itself, and waits a second for the rest. */
    void remove(List<Path> folders) {
        folders.forEach(path -> attempt(path, this::deleteSecrets));
        List<CompletableFuture<Void>> started = new ArrayList<>();
        for (Path path : folders) {
            attempt(path, folder -> {
                // A job's history holds its configuration, which can have secrets, so it is removed first too.
                HistoryHandOver.from(folder, conf);
                Scratch.delete(folder.fileSystem(), folder.resolve(Applications.HISTORY));
            });
            attempt(path, folder -> {
                UserGroupInformation user = UserGroupInformation.getCurrentUser();
                if (underWay.add(path.getName())) {
                    started.add(CompletableFuture.runAsync(() -> finishAs(user, path), threadsOf(user)));
                }
            });
        }
        try {
            CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new))
                    .get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            LOG.debugf(e, "Not all of %d folders are deleted yet", folders.size());
        }
    }

    /** Anything can hold a secret, unless it is known not to. One entry's refusal does not spare the others. */
    private void deleteSecrets(AttemptFolder folder) throws IOException {
        FileStatus[] entries;
        try {
            entries = folder.fileSystem().listStatus(folder.path());
        } catch (FileNotFoundException gone) {
            return;
        }
        for (FileStatus entry : entries) {
            String name = entry.getPath().getName();
            if (!name.equals(Scratch.NOTES)
                    && !name.equals(Applications.HISTORY)
                    && hooks.stream().noneMatch(hook -> hook.needs(name))) {
                try {
                    Scratch.delete(folder.fileSystem(), entry.getPath());
                } catch (IOException e) {
                    report(folder.path(), e);
                }
            }
        }
    }

    private void finishAs(UserGroupInformation user, Path path) {
        try {
            Users.as(user, () -> {
                AttemptFolder folder = new AttemptFolder(path, conf);
                for (CleanUpHook hook : hooks) {
                    hook.settle(folder, conf);
                }
                Scratch.deleteAll(folder, conf);
                Scratch.delete(folder.fileSystem(), path);
                return folder;
            });
            if (warnedOf.remove(path.getName())) {
                LOG.infof("Cleaned up %s", path);
            }
        } catch (IOException | RuntimeException e) {
            report(path, e);
        } finally {
            underWay.remove(path.getName());
        }
    }

    private void attempt(Path path, Step step) {
        try {
            step.take(new AttemptFolder(path, conf));
        } catch (IOException | RuntimeException e) {
            report(path, e);
        }
    }

    private void report(Path path, Exception cause) {
        if (warnedOf.add(path.getName())) {
            LOG.warnf("Could not clean up after the attempt in %s, and will keep trying: %s", path, cause);
        } else {
            LOG.debugf(cause, "Could not clean up %s yet", path);
        }
    }

    private Executor threadsOf(UserGroupInformation user) {
        return threadsByUser.computeIfAbsent(
                user.getShortUserName(),
                unused -> Daemons.pool("clean-up", THREADS_PER_USER, new LinkedBlockingQueue<>()));
    }
}
