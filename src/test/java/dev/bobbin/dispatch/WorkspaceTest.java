package dev.bobbin.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.files.Scratch;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.jobtype.CleanUpHook;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkspaceTest {
    private static final Optional<String> SERVICE = Optional.empty();
    private static final Optional<String> ALICE = Optional.of("alice");

    // Outside Quarkus, JBoss Logging writes to Log4j.
    private final Logger log = (Logger) LogManager.getLogger(FolderRemoval.class.getName());
    private final Warnings warnings = new Warnings();
    private final CountDownLatch released = new CountDownLatch(1);
    private final Hook hook = new Hook();

    @TempDir
    Path temp;

    private Hadoop hadoop;
    private Workspace workspace;

    /** The disk under another scheme. As the disk does, it refuses a delete only by its result. */
    public static final class Stubborn extends RawLocalFileSystem {
        @Override
        public URI getUri() {
            return URI.create("stubborn:///");
        }

        @Override
        public boolean delete(org.apache.hadoop.fs.Path path, boolean recursive) throws IOException {
            return !getConf().getBoolean("test.refuses", true) && super.delete(path, recursive);
        }
    }

    private final class Hook implements CleanUpHook {
        final Set<String> hangsOn = ConcurrentHashMap.newKeySet();
        final Set<String> failsOn = ConcurrentHashMap.newKeySet();
        final List<String> calledAs = new CopyOnWriteArrayList<>();

        @Override
        public boolean needs(String name) {
            return name.equals("needed");
        }

        @Override
        public void settle(AttemptFolder folder, Configuration conf) throws IOException {
            calledAs.add(UserGroupInformation.getCurrentUser().getShortUserName());
            if (hangsOn.contains(folder.path().getName())) {
                Uninterruptibles.awaitUninterruptibly(released);
            }
            if (failsOn.contains(folder.path().getName())) {
                throw new IOException("refused");
            }
        }
    }

    private static final class Warnings extends AbstractAppender {
        final List<String> records = new CopyOnWriteArrayList<>();

        Warnings() {
            super("warnings", null, null, true, Property.EMPTY_ARRAY);
        }

        @Override
        public void append(LogEvent event) {
            records.add(event.getMessage().getFormattedMessage());
        }
    }

    private record Left(Path folder, Path scratch) {
        String name() {
            return folder.getFileName().toString();
        }
    }

    @BeforeEach
    void createWorkspace() {
        hadoop = TestHadoop.local(temp.resolve("work"));
        hadoop.conf().set("fs.stubborn.impl", Stubborn.class.getName());
        hadoop.conf().setBoolean("fs.stubborn.impl.disable.cache", true);
        Map<String, String> settings = Map.of(
                "bobbin.paths.allowed", temp + "/out",
                "bobbin.tenants.a.run-as", "alice",
                "bobbin.tenants.a.paths", temp + "/a",
                "bobbin.tenants.b.run-as", "alice",
                "bobbin.tenants.b.paths", temp + "/b");
        workspace = new Workspace(hadoop, "test", TestHadoop.tenants(hadoop, settings), new Users(), List.of(hook));
        warnings.start();
        log.addAppender(warnings);
        log.setAdditive(false);
        log.setLevel(Level.WARN);
    }

    @AfterEach
    void release() {
        log.removeAppender(warnings);
        released.countDown();
    }

    @Test
    void namesEachUserOnce() {
        assertThat(workspace.users()).containsExactlyInAnyOrder(SERVICE, ALICE);
    }

    @Test
    void theSecondSweepDeletesAnEndedAttemptAsItsUser() throws IOException {
        Left ended = attempt(1, "file");
        Left running = attempt(2, "file");

        workspace.sweep(ALICE, key -> key.jobSequence() == 1);
        assertThat(ended.folder().resolve("staging/tokens")).exists();
        workspace.sweep(ALICE, key -> key.jobSequence() == 1);

        await().until(() -> !Files.exists(ended.folder()));
        assertThat(ended.scratch()).doesNotExist();
        assertThat(hook.calledAs).containsExactly("alice");
        assertThat(running.folder().resolve("staging/tokens")).exists();
        assertThat(running.scratch()).exists();
        assertThat(warnings.records).isEmpty();
    }

    @Test
    void secretsGoThoughTheHiddenOutputCannotAndTheRestIsRetriedWithOneWarning() throws IOException {
        Left left = attempt(1, "stubborn");

        sweepUntil(() -> hook.calledAs.size() > 3);

        assertThat(left.folder().toFile().list()).containsExactlyInAnyOrder("scratch", "needed");
        assertThat(left.scratch()).exists();
        assertThat(warnings.records)
                .singleElement()
                .asString()
                .contains(left.scratch().toString());

        hadoop.conf().setBoolean("test.refuses", false);
        sweepUntil(() -> !Files.exists(left.folder()));
        assertThat(left.scratch()).doesNotExist();
    }

    @Test
    void keepsTheHiddenOutputUntilTheHooksHaveSettledIt() throws IOException {
        Left left = attempt(1, "file");
        hook.failsOn.add(left.name());

        workspace.delete(Location.onDisk(left.folder()).toPath());

        await().until(() -> !warnings.records.isEmpty());
        assertThat(left.folder().toFile().list()).containsExactlyInAnyOrder("scratch", "needed");
        assertThat(left.scratch()).exists();

        hook.failsOn.clear();
        sweepUntil(() -> !Files.exists(left.folder()));
    }

    @Test
    void aFolderThatHangsHoldsUpNoOtherAndTakesOneThread() throws IOException {
        Left hanging = attempt(1, "file");
        hook.hangsOn.add(hanging.name());
        sweepUntil(() -> !hook.calledAs.isEmpty());
        workspace.sweep(SERVICE, key -> true);
        assertThat(hook.calledAs).hasSize(1);

        Left later = attempt(2, "file");
        sweepUntil(() -> !Files.exists(later.folder()));

        assertThat(hanging.folder().toFile().list()).containsExactlyInAnyOrder("scratch", "needed");
        released.countDown();
        await().until(() -> !Files.exists(hanging.folder()));
    }

    @Test
    void secretsGoEvenWhenEveryThreadOfTheUserHangs() throws IOException {
        for (int job = 1; job <= 12; job++) {
            hook.hangsOn.add(attempt(job, "file").name());
        }
        sweepUntil(() -> hook.calledAs.size() >= 8);
        Left later = attempt(13, "file");

        workspace.sweep(SERVICE, key -> true);
        workspace.sweep(SERVICE, key -> true);

        assertThat(later.folder().toFile().list()).containsExactlyInAnyOrder("scratch", "needed");
        released.countDown();
        await().until(() -> later.folder().getParent().toFile().list().length == 0);
    }

    @Test
    void oneUsersSweepDoesNotWaitForAnothers() throws IOException {
        Left left = attempt(1, "file");
        CountDownLatch stuck = new CountDownLatch(1);
        CompletableFuture<Void> alices = CompletableFuture.runAsync(() -> workspace.sweep(ALICE, key -> {
            stuck.countDown();
            Uninterruptibles.awaitUninterruptibly(released);
            return false;
        }));
        Uninterruptibles.awaitUninterruptibly(stuck);

        sweepUntil(() -> !Files.exists(left.folder()));

        assertThat(alices).isNotDone();
    }

    private void sweepUntil(Callable<Boolean> done) {
        await().until(() -> {
            workspace.sweep(SERVICE, key -> true);
            return done.call();
        });
    }

    private Left attempt(int job, String outputScheme) throws IOException {
        AttemptFolder folder = workspace.create(new AttemptKey(job, 1));
        for (String name : List.of("staging/tokens", "history/user/conf.xml", "unforeseen", "needed")) {
            folder.write(name, new byte[1]);
        }
        String scratch = Scratch.reserve(folder, new org.apache.hadoop.fs.Path(outputScheme, null, temp + "/out"))
                .toUri()
                .getPath();
        return new Left(Path.of(folder.path().toUri().getPath()), Files.createDirectories(Path.of(scratch)));
    }
}
