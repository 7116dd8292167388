package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.testing.Replica;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The command line with authentication on, and while the service is away. */
@Tag("long")
class AuthenticatedClientsIT {
    private static final String RED = "token-of-team-red";
    private static final String READER = "token-of-a-reader";
    private static final String ADMIN = "token-of-an-admin";

    private static Workbench bench;

    @BeforeAll
    static void start() throws Exception {
        bench = new Workbench(
                "bobbin.tenants.red.paths=file://FOLDER",
                "bobbin.auth.tokens.red.token=" + RED,
                "bobbin.auth.tokens.red.roles=submitter,red",
                "bobbin.auth.tokens.reader.token=" + READER,
                "bobbin.auth.tokens.reader.roles=reader,red",
                "bobbin.auth.tokens.admin.token=" + ADMIN,
                "bobbin.auth.tokens.admin.roles=admin");
    }

    @AfterAll
    static void stop() {
        bench.close();
    }

    @Test
    void theCommandLineSaysWhatIsWrongWithAToken() {
        Shell shell = bench.shell();

        shell.start("bobbin list").refusesWith(2, "needs a token", "BOBBIN_TOKEN");
        shell.with("BOBBIN_TOKEN", "wrong").start("bobbin cancel any").refusesWith(2, "refused the token");
        shell.with("BOBBIN_TOKEN", READER).start("bobbin cancel any").refusesWith(2, "FORBIDDEN", "submitter");
        shell.with("BOBBIN_TOKEN", ADMIN).start("bobbin list --tenant none").refusesWith(2, "'none'", "--tenant");
        assertThat(shell.with("BOBBIN_TOKEN", ADMIN)
                        .start("bobbin wordcount input.txt -o counts --id own --tenant red -w")
                        .exitsWith(0)
                        .out())
                .startsWith("red~own SUCCEEDED");
        assertThat(bench.rest().get("/q/openapi").status()).isEqualTo(200);
    }

    @Test
    void waitingOutlastsACrashForAsLongAsItIsTold() {
        Shell shell = bench.shell().with("BOBBIN_TOKEN", RED);
        try (Shell.Run patient = shell.start("bobbin wordcount input.txt -o counts --id held --after key --wait")) {
            await().atMost(Replica.PATIENCE).until(() -> patient.err().contains("held PENDING"));
            try (Shell.Run hasty = shell.start("bobbin status held --wait --retry-for 1s")) {
                await().atMost(Replica.PATIENCE).until(() -> hasty.err().contains("held PENDING"));

                bench.rest().process().kill();

                assertThat(hasty.exitsWith(3).err()).contains("bobbin: Cannot reach");
            } finally {
                bench.start();
            }
            shell.start("bobbin wordcount input.txt -o counts --id key --wait").exitsWith(0);

            assertThat(patient.exitsWith(0).out()).startsWith("red~held SUCCEEDED");
            assertThat(patient.err()).contains("Trying again for up to 15m");
        }
    }
}
