package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class RestartInAnOutageIT {
    private final HadoopCluster cluster = HadoopCluster.shared();
    private final Jobs jobs = new Jobs();

    @TempDir
    Path temp;

    @Test
    void onlyAnInstallationThatHasReachedTheseAddressesComesUpAndTakesRequests() throws Exception {
        try (Installation bobbin = Installation.create();
                Installation fresh = Installation.create()) {
            bobbin.start().awaitLeading().stop();
            Replica replica;
            try {
                cluster.stopNameNode();
                cluster.stopResourceManager();

                replica = bobbin.launch();
                replica.process()
                        .awaitUntil(
                                "it accepts",
                                Replica.PATIENCE,
                                () -> replica.get("/q/health/group/accepting").status() == 200);
                replica.submit(jobs.onYarn("during"));

                assertThat(replica.process().output()).contains("It has answered before");
                assertThat(replica.get("/q/health/ready").status()).isEqualTo(503);
                assertThat(failure(bobbin, "doctor", "known")).contains("FAIL", "Bobbin would start, but");
                assertRefused(fresh, "fresh");
                assertRefused(bobbin.setInHadoop("yarn.resourcemanager.address", Ports.freeAddress()), "moved");
            } finally {
                cluster.startNameNode();
                cluster.startResourceManager();
            }
            jobs.assertRight(replica.awaitEnd("during"));
        }
    }

    private void assertRefused(Installation bobbin, String log) {
        assertThat(failure(bobbin, "serve", log))
                .contains("Bobbin cannot start", "Check fs.defaultFS", "has not reached these addresses before");
    }

    private String failure(Installation bobbin, String command, String log) {
        try (JavaProcess process = bobbin.command(command)
                .args("-Dquarkus.http.port=" + Ports.free())
                .start(temp.resolve(log))) {
            assertThat(process.awaitExit(Replica.PATIENCE)).isOne();
            return process.output();
        }
    }
}
