package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.TAB;

import dev.bobbin.security.IdentityProvider;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The command line and the console with authentication on, and while the service is away. */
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

    @Test
    void theConsoleAsksForATokenAndKeepsToItsRoles() throws IOException {
        try (Browser browser = new Browser(bench.shell())) {
            browser.open(bench.rest().url());
            browser.sees("h1", "Sign in");
            browser.type("wrong", ENTER);
            browser.sees("[role=alert]", "refused that token");
            browser.screenshot("sign-in");
            browser.type(ADMIN, ENTER);
            browser.sees("h1", "Jobs");

            browser.type("n");
            browser.sees("h1", "New word count");
            browser.type("input.txt", TAB, "counts");
            browser.tabTo("Job id").type("web", TAB, "red", ENTER);
            browser.sees(".title", "red~web", "SUCCEEDED");

            browser.tabTo("Sign out").type(ENTER);
            browser.sees("h1", "Sign in");
            assertThat(browser.evaluate("return sessionStorage.length + localStorage.length"))
                    .isEqualTo(0L);
            browser.type(READER, ENTER);
            browser.sees(".title", "red~web", "SUCCEEDED");
            browser.tabTo("Rerun").type(ENTER, ENTER);
            browser.sees("dialog [role=alert]", "submitter");
        }
    }

    @Test
    void theConsoleLogsInWithAProviderAgainWhenItsSessionEndsAndShowsAnOutage() throws Exception {
        try (Browser browser = new Browser(bench.shell());
                IdentityProvider provider = new IdentityProvider("submitter");
                Workbench oidc = new Workbench(
                        "quarkus.oidc.auth-server-url=" + provider.url(),
                        "quarkus.oidc.application-type=hybrid",
                        "quarkus.oidc.client-id=" + IdentityProvider.CLIENT,
                        "quarkus.oidc.token.audience=" + IdentityProvider.CLIENT,
                        "quarkus.oidc.credentials.secret=a-client-secret-of-thirty-two-characters")) {
            browser.open(oidc.rest().url() + "/#/new");
            browser.sees("h1", "New word count");
            browser.type("input.txt", TAB, "counts", ENTER);
            browser.sees(".title", "SUCCEEDED");
            browser.tabTo("Jobs").type(ENTER);
            browser.sees(".jobs", "SUCCEEDED");

            browser.evaluate("window.firstVisit = true");
            browser.forgetCookies();
            browser.until(() ->
                    assertThat(browser.evaluate("return window.firstVisit")).isNull());
            browser.sees(".jobs", "SUCCEEDED");

            oidc.rest().process().kill();
            browser.sees("#outage", "not answering");
            browser.sees(".jobs", "SUCCEEDED");
            browser.screenshot("outage");
        }
    }
}
