package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.openqa.selenium.Keys.ENTER;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.jobtype.spark.Sparks;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console on a service with settings of its own: tokens, roles, tenants, a small backlog and Spark. */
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
        List<String> settings = new ArrayList<>(List.of(
                "bobbin.max-waiting=6",
                "bobbin.tenants.red.jars=file://FOLDER/apps",
                "bobbin.tenants.red.paths=file://FOLDER",
                "bobbin.tenants.blue.paths=file://FOLDER",
                "bobbin.auth.tokens.ruby.token=" + RED,
                "bobbin.auth.tokens.ruby.roles=submitter,red",
                "bobbin.auth.tokens.auditor.token=" + READER,
                "bobbin.auth.tokens.auditor.roles=reader,red",
                "bobbin.auth.tokens.nobody.token=" + NOBODY,
                "bobbin.auth.tokens.nobody.roles=red",
                "bobbin.auth.tokens.ops.token=" + ADMIN,
                "bobbin.auth.tokens.ops.roles=admin"));
        if (Sparks.isAvailable()) {
            Sparks.settings().forEach((name, value) -> settings.add(name + "=" + value));
        }
        guarded = new Workbench(settings.toArray(String[]::new));
    }

    @AfterAll
    static void stop() {
        guarded.close();
    }

    @Test
    void aWrongTokenIsRefusedAtTheFormAndADraftOutlastsASignIn(@TempDir Path disk) throws IOException {
        open("#/new");
        browser.fill("token", "wrong").type(ENTER);
        browser.sees("[role=alert]", "refused that token");
        fitsAPhone("sign-in");
        browser.type(ADMIN, ENTER);
        browser.one("[name=tenant]");
        assertThat(browser.focused()).isEqualTo("Tenant");
        browser.type("red");
        browser.fill("inputPaths", "input.txt").fill("outputPath", "counts").fill("requestId", "web");

        browser.evaluate("sessionStorage.setItem('bobbin-token', 'one-that-has-expired')");
        browser.press("Start");
        browser.fill("token", ADMIN).type(ENTER);
        assertThat(browser.valueOf("tenant")).isEqualTo("red");
        browser.press("Start");

        assertThat(seesJob("SUCCEEDED")).isEqualTo("red~web");
        browser.sees(".timeline", "Sent by ops");
        assertThat(browser.download("part-r-00000", disk)).startsWith("be\t2\n");
        browser.go("#/jobs/web");
        browser.sees("[data-key=prefix]", "starts with its tenant", "red~web");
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

    @Test
    void anAdminStartsMaintenanceAndCancelsWhatMatchesInEveryTenant() throws IOException {
        signIn(ADMIN, "#/overview");
        browser.press("Start maintenance");
        browser.fill("reason", HTML).type(ENTER);
        browser.sees("#maintenance", "Maintenance: " + HTML, "by ops");
        try {
            for (String tenant : List.of("red", "blue")) {
                for (String id : List.of("many-doomed", "many-spared")) {
                    rest.post(
                            "/api/jobs",
                            Workbench.wordCount(id),
                            "Authorization",
                            "Bearer " + ADMIN,
                            "Bobbin-Tenant",
                            tenant);
                }
            }
            browser.go("#/?search=many-doom");
            browser.press("Cancel all that match");
            assertThat(browser.sees("dialog", "red~many-doomed", "blue~many-doomed"))
                    .doesNotContain("spared");
            fitsAPhone("cancel-many");
            browser.press("Cancel 2 jobs");
            browser.sees("#flash", "Cancelled 2 jobs");
            browser.fill("search", "many-");
            seesStatuses("PENDING", "KILLED", "PENDING", "KILLED");

            browser.press("End maintenance");
            browser.sees("dialog");
            browser.press("End maintenance");
            seesStatuses("SUCCEEDED", "KILLED", "SUCCEEDED", "KILLED");
            browser.until(() -> assertThat(browser.text("#maintenance")).isEmpty());
        } finally {
            post(ADMIN, "/api/dispatch/resume", "");
        }
    }

    @Test
    void aTenantsScheduleShowsWhoPausedItAndWhatItSkipped() {
        rest.post(
                "/api/jobs",
                Map.of(
                        "type",
                        "template",
                        "name",
                        "tick",
                        "paused",
                        true,
                        "schedule",
                        Map.of("cron", "* * * * * *"),
                        "request",
                        Workbench.wordCount("none").<ObjectNode>without("requestId")),
                "Authorization",
                "Bearer " + ADMIN,
                "Bobbin-Tenant",
                "red");
        signIn(ADMIN, "#/templates");
        browser.press("Resume");
        browser.sees("dialog");
        browser.press("Resume");
        browser.press("Pause");
        browser.fill("reason", "a partner is down").type(ENTER);
        browser.sees(".templates", "PAUSED");

        signIn(RED, "#/templates/tick");
        browser.sees("[data-key=paused]", "Paused by ops", "a partner is down");
        browser.sees(".facts", "changed by ops");
        browser.sees("[data-key='Skipped times']", "The schedule was paused.");
        assertThat(browser.texts("main :is(button, .button)")).containsExactly("Run now", "Back-fill");
        browser.go("#/new/json?template=tick");
        browser.sees(".verdict", "needs the role 'editor'");
    }

    @Test
    void theSparkFormRunsPythonAndShowsItsTraceback() throws IOException {
        assumeTrue(Sparks.isAvailable());
        Files.copy(Sparks.apps().resolve("probe.py"), bench.folder.resolve("apps/probe.py"));
        signIn(RED, "#/new/spark");
        browser.fill("file", "apps/probe.py")
                .fill("args", "early")
                .fill("executorMemory", "lots")
                .type(ENTER);
        browser.sees("[role=alert]", "“Executor memory”");
        browser.fill("executorMemory", "1G").type(ENTER);

        browser.sees("[data-key=error]", "KeyError: '键'");
        browser.sees(".live", "about to look");
        fitsAPhone("spark");
    }

    private void seesStatuses(String... statuses) {
        browser.until(() -> assertThat(browser.texts(".jobs .badge")).containsExactly(statuses));
    }

    private void signIn(String token, String fragment) {
        open(fragment);
        browser.fill("token", token).type(ENTER);
    }

    private Replica.Answer post(String token, String path, Object body) {
        return rest.post(path, body, "Authorization", "Bearer " + token);
    }
}
