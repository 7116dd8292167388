package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** Templates, their schedules and their back-fills. */
class ConsoleTemplatesIT extends ConsoleCase {
    private static final String NIGHTLY = """
            {"type": "template", "name": "%s", "description": "<b>Counts</b> each day", "params": {"top": 20, "stop": ["to"]},
             "schedule": {"cron": "30 2 * * *", "timeZone": "Asia/Shanghai", "start": "2999-01-01"},
             "request": {"type": "pipeline", "steps": [
              {"id": "all", "type": "wordcount", "inputPaths": "input.txt", "outputPath": "counts", "top": "{{params.top}}", "stopWords": "{{params.stop}}"},
              {"id": "day", "type": "wordcount", "inputPaths": "days/{{date}}.txt", "outputPath": "counts"}]}}""";

    @Test
    void aBackFillShowsItsTimesFirstAndItsRunsFillTheGrid() throws IOException {
        Files.writeString(Files.createDirectories(bench.folder.resolve("days")).resolve("2024-05-01.txt"), "first");
        rest.post("/api/jobs", NIGHTLY.formatted("web-fill"));
        open("#/templates/web-fill");
        browser.press("Back-fill");
        browser.fill("from", "May Day").fill("to", "2024-05-03").type(ENTER);
        browser.sees("dialog [role=alert]", "“From” is 'May Day'");
        browser.fill("from", "2024-05-01").type(ENTER);
        browser.sees(".preview", "3 of 3 times would run", "2024-05-01 02:30:00");
        fitsAPhone("backfill");
        browser.fill("to", "2024-05-02").type(ENTER);
        browser.sees(".preview", "2 of 2 times");
        assertThat(jobsFound("web-fill")).isEmpty();

        browser.press("Start 2 runs");
        seesJob("FAILED");
        browser.sees("[data-key=Back-fill] dd[data-key=Failed]", "web-fill.20240501T183000Z");

        browser.press("web-fill");
        browser.sees(".grid");
        assertThat(browser.texts(".grid tbody tr"))
                .map(row -> row.replaceAll("\\s+", " "))
                .containsExactly("Whole run ✕ ✓", "all ✓ ✓", "day ✕ ✓");
        fitsAPhone("template");
        browser.one(".grid [data-key=day] .FAILED").sendKeys(ENTER);
        browser.sees(".problem", "2024-05-02.txt");
    }

    @Test
    void aTemplateIsRunWithParametersFromTheListThenEditedAndDeleted() throws IOException {
        rest.post("/api/jobs", NIGHTLY.formatted("web-run"));
        open("#/templates");
        browser.fill("search", " WEB-RU");
        seesRows("web-run");
        // 02:30 in Shanghai is midnight in the browser's zone.
        browser.sees(".templates", "<b>Counts</b>", "30 2 * * * in Asia/Shanghai", "2999-01-01 00:00:00");
        fitsAPhone("templates");

        int rejections = rejections();
        browser.press("Run now");
        assertThat(browser.valueOf("params.top")).isEqualTo("20");
        browser.fill("params.top", "many").type(ENTER);
        browser.sees("dialog [role=alert]", "must be a number");
        assertThat(browser.focused()).isEqualTo("top");
        browser.fill("params.top", "1")
                .fill("params.stop", "to\nbe")
                .fill("time", "2024-06-01 02:30")
                .type(ENTER);
        browser.sees(".facts", "web-run, version 1", "2024-06-01 00:00:00");
        assertThat(rest.awaitEnd(browser.text("h1") + ".all").get("topWords").findValuesAsText("word"))
                .containsExactly("not");

        browser.press("web-run");
        browser.press("Edit");
        assertThat(browser.valueOf("json")).contains("30 2 * * *");
        browser.evaluate(
                "const text = document.querySelector('[name=json]'); text.value = text.value.replace('30 2', '45 3')");
        browser.press("Send");
        browser.sees("#flash", "version 2");
        browser.sees("[data-key='Next times']", "2999-01-01 01:15:00");

        browser.back();
        browser.sees("main p", "replaces version 2");
        rest.post("/api/jobs", NIGHTLY.formatted("web-run"));
        browser.press("Send");
        browser.sees("[role=alert]", "Nothing was changed", "Version 3");
        browser.reload();
        browser.sees("main .notice", "version 3", "Your draft is kept");
        assertThat(browser.valueOf("json")).contains("45 3");
        browser.press("Send");
        browser.sees("#flash", "version 4");

        browser.go("#/new/json?example=Template");
        browser.sees("h1", "New template");
        browser.fill(
                        "json",
                        "{\"type\": \"template\", \"name\": \"web-run\", \"request\": "
                                + "{\"type\": \"wordcount\", \"inputPaths\": \"a\", \"outputPath\": \"b\"}}")
                .press("Send");
        browser.sees("[role=alert]", "exists already", "Version 4");
        assertThat(rejections()).isEqualTo(rejections);
        browser.go("#/templates/web-run");

        browser.press("Delete");
        browser.sees("dialog");
        browser.press("Delete");
        browser.sees("#flash", "web-run is deleted");
        assertThat(rest.get("/api/templates/web-run").status()).isEqualTo(404);
    }
}
