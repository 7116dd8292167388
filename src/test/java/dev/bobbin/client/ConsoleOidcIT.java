package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.security.IdentityProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The console behind an OIDC provider. */
@Tag("long")
class ConsoleOidcIT extends ConsoleCase {
    private static IdentityProvider provider;
    private static Workbench guarded;

    ConsoleOidcIT() {
        super(guarded);
    }

    @BeforeAll
    static void start() throws Exception {
        provider = new IdentityProvider("submitter");
        guarded = new Workbench(
                "quarkus.oidc.auth-server-url=" + provider.url(),
                "quarkus.oidc.application-type=hybrid",
                "quarkus.oidc.client-id=" + IdentityProvider.CLIENT,
                "quarkus.oidc.token.audience=" + IdentityProvider.CLIENT,
                "quarkus.oidc.credentials.secret=a-client-secret-of-thirty-two-characters");
    }

    @AfterAll
    static void stop() {
        guarded.close();
        provider.close();
    }

    @Test
    void aSessionThatEndsIsRenewedWithoutLosingTheForm() {
        open("#/new");
        browser.fill("inputPaths", "input.txt").fill("outputPath", "counts");
        browser.sees("#user", "somebody · submitter");

        browser.evaluate("window.firstVisit = true");
        browser.forgetCookies();
        browser.evaluate("document.querySelector('main .primary').click()");
        browser.until(
                () -> assertThat(browser.evaluate("return window.firstVisit")).isNull());
        browser.press("Start");

        seesJob("SUCCEEDED");
        browser.sees(".timeline", "Sent by somebody");
    }

    @Test
    void signingOutEndsBobbinsSessionAndTheProviders() {
        open("#/");
        assertThat(browser.cookies()).anyMatch(name -> name.startsWith("q_session"));

        browser.press("Sign out");

        browser.sees("h1", "Logged out");
        // Cookies do not tell ports apart, so Bobbin's would show here.
        assertThat(browser.cookies()).noneMatch(name -> name.startsWith("q_session"));
    }
}
