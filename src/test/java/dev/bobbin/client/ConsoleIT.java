package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.ESCAPE;
import static org.openqa.selenium.Keys.SPACE;
import static org.openqa.selenium.Keys.TAB;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.WebElement;

/** The console in Chromium. No test touches the mouse. */
class ConsoleIT {
    /** It has no slash, so it can name a file. */
    private static final String HTML = "\"'><img src=x onerror=alert(1)><b>&amp;";

    private static final String SCRIPT = "<script>alert(2)</script>";

    private static Workbench bench;
    private static Replica rest;
    private static Browser browser;

    @BeforeAll
    static void start() {
        bench = Workbench.shared();
        rest = bench.rest();
        browser = new Browser(bench.shell());
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void nothingBecameMarkupOrWasRefused() {
        assertThat(browser.all("main :is(img, script, b)")).isEmpty();
        assertThat(browser.complaints())
                .allMatch(complaint -> complaint.contains("/api/jobs") && complaint.contains("status of 40"));
    }

    @Test
    void theFormStartsAWordCountAndShowsARefusal() throws IOException {
        Files.writeString(bench.folder.resolve("page.html"), "<b>bold</b> 数据 数据 数据 数据 " + SCRIPT + " " + SCRIPT);
        open("#/");
        browser.type("n");
        browser.sees("h1", "New word count");
        browser.type("page.html", TAB, "/etc", ENTER);
        browser.sees("[role=alert]", "/etc", "bobbin.paths.allowed");
        browser.screenshot("form");

        browser.type(org.openqa.selenium.Keys.BACK_SPACE.toString().repeat(4), "counts");
        browser.tabTo("A word is").type("Between");
        browser.tabTo("Job id").type("web-form", ENTER);

        browser.sees(".title", "web-form", "SUCCEEDED");
        assertThat(browser.all(".bars th"))
                .extracting(WebElement::getText)
                .containsExactly("数据", SCRIPT, "<b>bold</b>");
        List<WebElement> bars = browser.all(".bars td div");
        assertThat(bars.get(0).getSize().getWidth())
                .isGreaterThan(200)
                .isCloseTo(2 * bars.get(1).getSize().getWidth(), within(2));
        browser.tabTo("Counters").type(ENTER);
        assertThat(browser.sees(".counters")).containsPattern("TOTAL_WORDS\\s+7");
        browser.screenshot("wordcount");
    }

    @Test
    void htmlInLabelsErrorsAndLogsStaysText() throws IOException {
        ObjectNode request =
                Workbench.probe("web-hostile", "throw", SCRIPT + HTML).put("maxAttempts", 2);
        request.putObject("labels").put("<b>", HTML).put("link", "javascript:alert(3)");
        rest.run(request);

        open("#/jobs/web-hostile");
        browser.sees(".problem", "TASK_FAILED", SCRIPT + HTML);
        browser.sees(".timeline", "Attempt 1", "Attempt 2", "Failed", SCRIPT);
        browser.sees("details pre", "IllegalStateException", SCRIPT + HTML, "at dev.bobbin");
        browser.screenshot("failed");
        nothingBecameMarkupOrWasRefused();

        browser.tabTo("<b>=" + HTML).type(ENTER);
        browser.sees(".jobs tbody", "web-hostile", "<b>=" + HTML, SCRIPT);
        assertThat(browser.all(".jobs tbody tr")).hasSize(1);
    }

    @Test
    void aJobShowsWhatItWaitsForAndThenItsProgress() throws IOException {
        bench.upload("big/file.txt", "x".repeat(2_000_000));
        rest.submit(Workbench.ingest("web-slow", "/big")
                .put("maxBytesPerSecond", 20_000)
                .put("after", "web-go"));
        open("#/jobs/web-slow");
        browser.sees("main .notice", "Waiting for web-go");
        rest.submit(Workbench.wordCount("web-go"));

        browser.until(() -> assertThat(browser.text(".running")).matches("\\s*[1-9]\\d?%"));
        browser.sees("[data-key=Files]", "of 1.9 MB", "0 of 1 files");
        browser.screenshot("running");
        rest.post("/api/jobs/web-slow/cancel", "");
    }

    @Test
    void anIngestShowsItsFilesAsTheyAreNamed() throws IOException {
        bench.upload("web/" + HTML + ".txt", "x".repeat(40_000));
        bench.upload("web/数据/报告.txt", "x".repeat(20_000));
        bench.upload("web/<b>taken.txt", "theirs");
        Files.writeString(
                Files.createDirectories(bench.folder.resolve("raw/web-pull")).resolve("<b>taken.txt"), "mine");
        rest.submit(Workbench.ingest("web-pull", "/web"));

        open("#/jobs/web-pull");

        browser.sees(".problem", "OUTPUT_EXISTS", "<b>taken.txt");
        browser.sees("[data-key=Files]", "Copied 58.6 KB", HTML + ".txt", "数据/报告.txt", "39.1 KB");
        browser.screenshot("ingest");
    }

    @Test
    void theListIsLiveAndFilteredAndKeepsTheFocus() throws IOException {
        rest.run(Workbench.wordCount("web-first").put("name", "web-list"));
        rest.submit(Workbench.wordCount("web-waiting").put("after", "web-never"));
        open("#/");
        browser.sees(".jobs", "web-first", "Waiting for web-never");
        browser.screenshot("list");

        browser.tabTo("Name").type("web-list");
        browser.until(() -> assertThat(browser.all(".jobs tbody tr")).hasSize(1));
        browser.tabTo("web-first");
        rest.submit(Workbench.wordCount("web-second").put("name", "web-list"));
        browser.sees(".jobs tbody tr", "web-second", "SUCCEEDED");
        assertThat(browser.focused()).isEqualTo("web-first");
        browser.type("k");
        assertThat(browser.focused()).isEqualTo("web-second");

        open("#/?name=web-list&limit=1");
        browser.sees(".buttons", "Older");
        browser.tabTo("Older").type(ENTER);
        browser.sees(".jobs tbody tr", "web-first");
        browser.type("/", HTML, ENTER);
        browser.sees("[role=alert]", "No job has the id", HTML);
    }

    @Test
    void aJobIsCancelledAndRerunAfterAQuestion() throws IOException {
        rest.submit(Workbench.wordCount("web-held").put("after", "web-key"));
        rest.submit(Workbench.wordCount("web-next").put("after", "web-held"));
        open("#/jobs/web-held");
        browser.sees(".title", "PENDING");
        browser.tabTo("Cancel job").type(ENTER, ESCAPE);
        assertThat(rest.job("web-held").get("status").asText()).isEqualTo("PENDING");
        browser.type(ENTER, ENTER);
        browser.sees(".title", "KILLED");

        rest.run(Workbench.wordCount("web-key"));
        browser.tabTo("Rerun").type(ENTER, SPACE);
        browser.screenshot("rerun");
        browser.type(TAB, ENTER);

        browser.sees(".title", "rerun-", "SUCCEEDED");
        browser.sees(".facts", "Rerun of", "web-held");
        assertThat(rest.get("/api/jobs").json().findValuesAsText("rerunOf")).contains("web-next");
    }

    @Test
    void anAttemptOnYarnLinksToItsApplication() throws IOException {
        Replica onYarn = Installation.shared().replica();
        JsonNode job = onYarn.run(new Jobs().onYarn("web-yarn"));

        browser.open(onYarn.url() + "/#/jobs/web-yarn");

        browser.sees(".timeline a", job.at("/applicationIds/0").asText());
        assertThat(browser.all(".timeline a").get(0).getDomAttribute("href"))
                .isEqualTo(job.get("trackingUrl").asText());
        browser.screenshot("yarn");
    }

    @Test
    void theBrowserWouldRefuseMarkupAndOutsideFiles() {
        open("#/");

        assertThat(rest.get("/").headers().firstValue("Content-Security-Policy").orElseThrow())
                .startsWith("default-src 'none'")
                .doesNotContain("unsafe", "*", "http");
        assertThat(browser.evaluate(
                        "try { document.body.innerHTML = '<b>'; } catch (refusal) { return refusal.name; }"))
                .isEqualTo("TypeError");
        assertThat(browser.complaints()).singleElement().asString().contains("TrustedHTML");
    }

    private static void open(String fragment) {
        browser.open("about:blank");
        browser.open(rest.url() + "/" + fragment);
        browser.sees("h1");
    }
}
