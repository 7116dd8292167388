package dev.bobbin.cluster.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.build.SubjectPatch;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.tasks.identity.TaskThreads;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;

/** Hadoop must know who is acting on every thread, whichever Java runs this. */
class IdentityTest {
    private final Users users = new Users();

    @Test
    void aThreadActsAsWhoeverMadeItEvenAfterTheirCallHasEnded() throws Exception {
        FutureTask<String> asked = new FutureTask<>(IdentityTest::actor);

        users.as(Optional.of("red"), () -> new Thread(asked)).start();

        assertThat(asked.get()).isEqualTo("red");
        assertThat(actor()).isEqualTo(Hadoop.serviceUser());
    }

    @Test
    void theOuterUserIsBackAfterAnInnerCallHasFailed() throws IOException {
        String after = users.as(Optional.of("red"), () -> {
            assertThatThrownBy(() -> users.as(Optional.of("blue"), () -> {
                        throw new IOException(actor());
                    }))
                    .hasMessage("blue");
            return actor();
        });

        assertThat(after).isEqualTo("red");
    }

    @Test
    void aTasksThreadActsAsTheTasksUserWhoeverMakesIt() throws Exception {
        FutureTask<String> asked = new FutureTask<>(IdentityTest::actor);

        users.as(Optional.of("red"), () -> TaskThreads.named("test"))
                .newThread(asked)
                .start();

        assertThat(asked.get()).isEqualTo("red");
    }

    @Test
    void thePatchCoversEveryClassOfHadoopsThatAsksJavaForTheSubject() throws Exception {
        URI jar = Path.class.getProtectionDomain().getCodeSource().getLocation().toURI();
        List<String> asking = new ArrayList<>();
        try (ZipFile zip = new ZipFile(jar.getPath())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (new String(zip.getInputStream(entry).readAllBytes(), ISO_8859_1)
                        .contains("(Ljava/security/AccessControlContext;)Ljavax/security/auth/Subject;")) {
                    asking.add(entry.getName());
                }
            }
        }

        assertThat(asking).containsExactlyInAnyOrderElementsOf(SubjectPatch.CLASSES);
    }

    private static String actor() throws IOException {
        return UserGroupInformation.getCurrentUser().getShortUserName();
    }
}
