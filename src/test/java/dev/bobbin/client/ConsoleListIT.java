package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The list of jobs and the overview. */
class ConsoleListIT extends ConsoleCase {
    @Test
    void theListIsLiveAndKeepsTheFocus() {
        rest.run(labelled("web-first", "web-list", Map.of("team", "search", "zone", "east")));
        open("#/?name=web-list");
        seesRows("web-first");
        browser.type("j");
        rest.submit(labelled("web-second", "web-list", Map.of("team", "ads")));

        seesRows("web-second", "web-first");
        assertThat(browser.focused()).isEqualTo("web-first");
        browser.type("k");
        assertThat(browser.focused()).isEqualTo("web-second");
        browser.type("j");
        assertThat(browser.focused()).isEqualTo("web-first");

        browser.go("#/?name=web-list&limit=1");
        browser.press("Older");
        seesRows("web-first");
    }

    @Test
    void aSearchTakesPartsOfIdsNamesAndSeveralLabels() {
        rest.submit(labelled("find-a", "Nightly-Pull", Map.of("squad", "search", "stage", "prod")));
        rest.submit(labelled("find-b", "nightly-count", Map.of("squad", "search", "stage", "test")));
        rest.submit(labelled("find-c", "weekly", Map.of("squad", "ads", "note", "x".repeat(200) + "Überlang")));
        open("#/");

        browser.fill("search", "  find- NIGHT ");
        seesRows("find-b", "find-a");
        browser.fill("search", "squad=sea stage=pro");
        seesRows("find-a");
        browser.fill("search", "überl");
        seesRows("find-c");
        browser.fill("search", "squad=ads night").sees(".empty", "No job matches");

        browser.go("#/?label=squad=search&label=stage=test");
        seesRows("find-b");
        browser.fill("search", "find");
        browser.until(() -> assertThat((String) browser.evaluate("return location.hash"))
                .contains("search=find", "squad", "stage"));
        browser.press("Label: stage=test ✕");
        seesRows("find-b", "find-a");
    }

    @Test
    void backReturnsToTheRowAndSlashOpensAJobFromAnyPage() {
        IntStream.range(0, 12)
                .forEach(i -> rest.submit(Workbench.wordCount("web-place" + i).put("after", "web-place-gate")));
        browser.resize(1280, 400);
        open("#/?search=web-place");
        browser.sees(".jobs", "web-place0");
        browser.type("j".repeat(11));
        Object scrolled = browser.evaluate("return scrollY");
        browser.type(ENTER);
        assertThat(seesJob("PENDING")).isEqualTo("web-place1");

        browser.back();
        browser.until(() -> assertThat(browser.focused()).isEqualTo("web-place1"));
        assertThat(browser.evaluate("return scrollY")).isEqualTo(scrolled).isNotEqualTo(0L);

        browser.type(ENTER);
        seesJob("PENDING");
        browser.type("/", " web-place7 ", ENTER);
        browser.sees("h1", "web-place7");
        browser.type("/", HTML, ENTER);
        browser.sees("[role=alert]", "No job has the id", HTML);
        IntStream.range(0, 12).forEach(i -> rest.post("/api/jobs/web-place" + i + "/cancel", ""));
    }

    @Test
    void aPhoneShowsEveryColumn() throws IOException {
        rest.run(labelled(
                "web-phone-with-an-id-that-is-far-too-long-for-one-line-of-a-phone",
                "web-phone",
                Map.of("team", "search")));
        browser.resize(400, 800);
        open("#/?name=web-phone");

        browser.sees(".jobs tbody tr", "SUCCEEDED", "wordcount", " s", "words");
        assertThat(IntStream.rangeClosed(1, 6))
                .allMatch(column -> browser.isOnScreen(".jobs tbody tr > :nth-child(" + column + ")"));
        fitsAPhone("list");
    }

    @Test
    void theOverviewHasWhatRunsWaitsAndFailedToday() throws IOException {
        bench.upload("today/file.txt", "x".repeat(2_000_000));
        rest.submit(Workbench.ingest("today-running", "/today").put("maxBytesPerSecond", 20_000));
        rest.submit(Workbench.wordCount("today-waiting").put("after", "today-running"));
        rest.run(Workbench.wordCount("today-failed").put("inputPaths", "absent.txt"));
        open("#/overview");

        browser.sees("[data-key='Unsuccessful today']", "today-failed", "absent.txt");
        browser.sees("[data-key=Running]", "today-running");
        browser.sees("[data-key=Waiting]", "Waiting for today-running");
        String midnight = LocalDate.now(Browser.ZONE)
                .atStartOfDay(Browser.ZONE)
                .toInstant()
                .toString();
        browser.until(() -> assertThat(browser.texts(".tiles strong"))
                .isEqualTo(Stream.of("running", "pending", "failed,killed,rejected", "succeeded")
                        .map(status -> rest.get(
                                        "/api/jobs?limit=1000&steps=false&endedSince=" + midnight + "&status=" + status)
                                .json()
                                .get("jobs")
                                .size())
                        .map(String::valueOf)
                        .toList()));
        fitsAPhone("overview");

        browser.one(".tiles .FAILED").sendKeys(ENTER);
        browser.sees(".linked", "Ended since: today", "Steps of pipelines: hidden");
        assertThat(browser.sees(".jobs", "today-failed")).doesNotContain("today-running");
        rest.post("/api/jobs/today-running/cancel", "");
    }

    private static ObjectNode labelled(String id, String name, Map<String, String> labels) {
        ObjectNode request = Workbench.wordCount(id).put("name", name);
        labels.forEach(request.putObject("labels")::put);
        return request;
    }
}
