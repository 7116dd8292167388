package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The console with tokens, roles and tenants. */
@Tag("long")
class ConsoleAccessIT extends ConsoleCase {
    private static final String RED = "token-of-team-red";
    private static final String READER = "token-of-a-reader";
    private static final String ADMIN = "token-of-an-admin";
    private static final String NOBODY = "token-without-a-role";

    private static Workbench guarded;

    ConsoleAccessIT() {
        super(guarded);
    }

    @BeforeAll
    static void start() throws Exception {
        guarded = new Workbench(
                "bobbin.max-waiting=4",
                "bobbin.tenants.red.paths=file://FOLDER",
                "bobbin.tenants.blue.paths=file://FOLDER",
                "bobbin.auth.tokens.ruby.token=" + RED,
                "bobbin.auth.tokens.ruby.roles=submitter,red",
                "bobbin.auth.tokens.auditor.token=" + READER,
                "bobbin.auth.tokens.auditor.roles=reader,red",
                "bobbin.auth.tokens.nobody.token=" + NOBODY,
                "bobbin.auth.tokens.nobody.roles=red",
                "bobbin.auth.tokens.ops.token=" + ADMIN,
                "bobbin.auth.tokens.ops.roles=admin");
    }

    @AfterAll
    static void stop() {
        guarded.close();
    }

    @Test
    void aWrongTokenIsRefusedAtTheFormAndADraftOutlastsASignIn() throws IOException {
        open("#/new");
        browser.fill("token", "wrong").type(ENTER);
        browser.sees("[role=alert]", "refused that token");
        fitsAPhone("sign-in");
        browser.type(ADMIN, ENTER);
        browser.fill("inputPaths", "input.txt").fill("outputPath", "counts").fill("requestId", "web");
        browser.tabTo("Tenant").type("red");

        browser.evaluate("sessionStorage.setItem('bobbin-token', 'one-that-has-expired')");
        browser.press("Start");
        browser.fill("token", ADMIN).type(ENTER);
        assertThat(browser.valueOf("tenant")).isEqualTo("red");
        browser.press("Start");

        assertThat(seesJob("SUCCEEDED")).isEqualTo("red~web");
        browser.sees(".timeline", "Sent by ops");
        browser.press("Sign out");
        browser.sees("h1", "Sign in");
        assertThat(browser.evaluate("return sessionStorage.length + localStorage.length"))
                .isEqualTo(0L);
    }

    @Test
    void aReaderIsOfferedNothingThatWouldBeRefusedAndSeesWhoDidWhat() {
        post(RED, "/api/jobs", Workbench.wordCount("read").put("after", "never"));
        signIn(READER, "#/jobs/read");
        seesJob("PENDING");
        browser.sees("#user", "auditor · reader");
        assertThat(browser.all("main :is(button, .button)")).isEmpty();

        post(ADMIN, "/api/jobs/red~read/cancel", "");
        browser.sees(".timeline", "Sent by ruby", "Cancelled by ops");
        assertThat(browser.all("main :is(button, .button)")).isEmpty();
        assertThat(browser.text("header")).doesNotContain("New job");
        browser.go("#/new");
        browser.sees("[role=alert]", "submitter");
    }

    @Test
    void aTokenWithoutARoleIsToldSoAndCanLeave() {
        signIn(NOBODY, "#/");
        browser.sees("[role=alert]", "needs the role 'reader'");
        browser.press("Sign out");
        browser.sees("h1", "Sign in");
    }

    @Test
    void aFullBacklogIsExplainedAndTheFormCanBeSentLater() {
        List<String> waiting = new ArrayList<>();
        while (post(
                                RED,
                                "/api/jobs",
                                Workbench.wordCount("full" + waiting.size()).put("after", "never"))
                        .status()
                == 202) {
            waiting.add("full" + waiting.size());
        }
        signIn(RED, "#/new");
        browser.fill("inputPaths", "input.txt").fill("outputPath", "counts").type(ENTER);
        browser.sees("[role=alert]", "bobbin.max-waiting", "Try again in 5 seconds");

        waiting.forEach(id -> post(RED, "/api/jobs/" + id + "/cancel", ""));
        browser.press("Start");

        seesJob("SUCCEEDED");
    }

    private void signIn(String token, String fragment) {
        open(fragment);
        browser.fill("token", token).type(ENTER);
    }

    private Replica.Answer post(String token, String path, Object body) {
        return rest.post(path, body, "Authorization", "Bearer " + token);
    }
}
