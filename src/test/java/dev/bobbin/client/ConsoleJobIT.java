package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.ESCAPE;
import static org.openqa.selenium.Keys.SPACE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A job's page. */
class ConsoleJobIT extends ConsoleCase {
    @Test
    void htmlInLabelsErrorsAndLogsStaysText() throws IOException {
        ObjectNode request =
                Workbench.probe("web-hostile", "throw", SCRIPT + HTML).put("maxAttempts", 2);
        request.putObject("labels").put("<b>", HTML).put("link", "javascript:alert(3)");
        JsonNode job = rest.run(request);

        open("#/jobs/web-hostile");
        browser.sees(".problem", "TASK_FAILED", SCRIPT + HTML);
        browser.sees(".timeline", "Attempt 1", "Attempt 2", "Failed", SCRIPT);
        String end = job.get("finishTime").asText();
        String localEnd = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss")
                .format(Instant.parse(end).atZone(Browser.ZONE));
        assertThat(browser.sees(
                        "details pre", "IllegalStateException", SCRIPT + HTML, "at dev.bobbin", localEnd + " FAILED"))
                .doesNotContain(end);
        fitsAPhone("failed");
        nothingBecameMarkupOrThrew();

        browser.press("<b>=" + HTML);
        browser.sees(".jobs tbody", "web-hostile", "<b>=" + HTML, SCRIPT);
        seesRows("web-hostile");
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
        assertThat(browser.sees("[data-key=Files]", "Copied 58.6 KB", "39.1 KB"))
                .containsSubsequence("Failed", "<b>taken.txt", "Largest copied", HTML + ".txt", "数据/报告.txt");
        fitsAPhone("ingest");
    }

    @Test
    void aJarFromTheFormShowsItsOutputWhileItRuns() throws IOException {
        Path gate = bench.folder.resolve("web-gate");
        open("#/new/jar");
        browser.fill("jar", "apps/probe.jar")
                .fill("args", "chatter\n" + gate + "\n500")
                .fill("requestId", "web-jar")
                .type(ENTER);

        browser.sees(".live", "waiting");
        seesJob("RUNNING");
        Files.createFile(gate);

        assertThat(browser.sees(".live", "行 499").lines()).hasSize(501).doesNotHaveDuplicates();
        assertThat(browser.evaluate("return document.querySelector('.live').scrollTop > 0"))
                .isEqualTo(true);
        seesJob("SUCCEEDED");
        fitsAPhone("jar");
        browser.go("#/?type=jar&search=web-jar");
        browser.sees(".jobs tbody tr", "web-jar", "exit code 0");
    }

    @Test
    void aRerunNamesItsDependentsWhoseLinksLeadToTheNewJob() throws IOException {
        rest.submit(Workbench.wordCount("web-held").put("after", "web-key"));
        rest.submit(Workbench.wordCount("web-next").put("after", "web-held"));
        rest.submit(Workbench.wordCount("web-last").put("after", "web-next"));
        open("#/jobs/web-held");
        seesJob("PENDING");
        browser.tabTo("Cancel job").type(ENTER, ESCAPE);
        assertThat(rest.job("web-held").get("status").asText()).isEqualTo("PENDING");
        browser.type(ENTER, ENTER);
        seesJob("KILLED");

        rest.submit(Workbench.wordCount("web-key"));
        browser.press("Rerun");
        browser.sees("dialog", "2 jobs failed because of it: web-next, web-last.");
        browser.type(SPACE);
        browser.screenshot("rerun");
        browser.press("Rerun");

        browser.sees("#flash", "Also started: web-next.r", ", web-last.r");
        browser.sees(".facts", "Rerun of", "web-held");
        String rerun = browser.text("h1");
        browser.press(browser.text("#flash a"));
        browser.sees("h1", "web-next.r");
        assertThat(browser.sees("dd[data-key=After]")).isEqualTo(rerun);
        browser.press("Edit and send again");
        assertThat(browser.valueOf("after")).isEqualTo(rerun);
    }

    @Test
    void aFinishedJobsPageLearnsOfARerunFromElsewhere() {
        rest.run(Workbench.wordCount("web-done"));
        open("#/jobs/web-done");
        browser.press("Rerun");
        browser.sees("dialog");

        rest.post("/api/jobs/web-done/rerun", Map.of("requestId", "web-theirs"));
        browser.sees("[data-key=reruns]", "rerun as web-theirs");
        browser.press("Rerun");

        browser.sees("dialog [role=alert]", "nothing was started", "web-theirs");
        assertThat(rest.job("web-done").get("reruns")).hasSize(1);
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
}
