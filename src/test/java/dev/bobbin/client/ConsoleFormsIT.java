package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.TAB;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.WebElement;

/** Starting jobs from the forms and from the editor. */
class ConsoleFormsIT extends ConsoleCase {
    @Test
    void theFormStartsAWordCount() throws IOException {
        Files.writeString(bench.folder.resolve("page.html"), "<b>bold</b> 数据 数据 数据 数据 " + SCRIPT + " " + SCRIPT);
        open("#/");
        browser.type("n");
        browser.sees("h1", "New job");
        browser.type("page.html", TAB, "counts");
        browser.tabTo("A word is").type("Between");
        fitsAPhone("form");
        browser.tabTo("Job id").type("web-form", ENTER);

        assertThat(seesJob("SUCCEEDED")).isEqualTo("web-form");
        assertThat(browser.texts(".bars th")).containsExactly("数据", SCRIPT, "<b>bold</b>");
        List<WebElement> bars = browser.all(".bars td div");
        assertThat(bars.get(0).getSize().getWidth())
                .isGreaterThan(200)
                .isCloseTo(2 * bars.get(1).getSize().getWidth(), within(2));
        browser.press("Counters");
        assertThat(browser.sees(".counters")).containsPattern("TOTAL_WORDS\\s+7");
        fitsAPhone("wordcount");
    }

    @Test
    void aRefusalIsShownAtItsFieldInTheFormsWordsEvenInASmallWindow() {
        browser.resize(400, 320);
        open("#/new");
        browser.fill("inputPaths", "input.txt")
                .fill("outputPath", "/etc")
                .fill("requestId", "web-refused")
                .type(ENTER);

        browser.sees("[role=alert]", "/etc", "bobbin.paths.allowed");
        assertThat(browser.isOnScreen("[role=alert]")).isTrue();
        assertThat(browser.one("[aria-invalid=true]").getAccessibleName())
                .isEqualTo("Output folder")
                .isEqualTo(browser.focused());

        browser.press("More options");
        browser.fill("maxAttempts", "11");
        browser.press("More options");
        browser.fill("outputPath", "counts").type(ENTER);
        assertThat(browser.sees("[role=alert]", "“Most attempts” must be from 1 to 10"))
                .doesNotContain("maxAttempts");
        assertThat(browser.isOnScreen("[role=alert]")).isTrue();
        assertThat(browser.all("[aria-invalid]")).hasSize(1);
        assertThat(browser.focused()).isEqualTo("Most attempts");

        browser.fill("labels", "team").fill("maxAttempts", "2").type(ENTER);
        browser.sees("[role=alert]", "team", "name=value");
        assertThat(browser.focused()).isEqualTo("Labels");
        assertThat(rest.get("/api/jobs/web-refused").status()).isEqualTo(404);
    }

    @Test
    void whatWasTypedOutlastsAReloadAndAFailedJob() {
        open("#/new");
        browser.fill("inputPaths", "inptu.txt").fill("outputPath", "counts").fill("stopWords", "the, a");
        browser.reload();
        assertThat(browser.valueOf("inputPaths")).isEqualTo("inptu.txt");
        browser.press("Start");
        String failed = seesJob("FAILED");

        browser.back();
        assertThat(browser.valueOf("stopWords")).isEqualTo("the, a");
        browser.press(failed);
        browser.press("Edit and send again");
        assertThat(browser.valueOf("inputPaths")).isEqualTo("inptu.txt");
        browser.fill("inputPaths", "input.txt").press("Start");

        String mended = seesJob("SUCCEEDED");
        assertThat(mended).isNotEqualTo(failed);
        assertThat(rest.job(mended).at("/request/stopWords")).hasToString("[\"the\",\"a\"]");
        browser.press("New job");
        assertThat(browser.valueOf("inputPaths")).isEmpty();
    }

    @Test
    void aUsedIdStartsNothingAndSaysSo() {
        rest.run(Workbench.wordCount("web-used"));
        open("#/new");
        browser.fill("inputPaths", "input.txt")
                .fill("outputPath", "counts")
                .fill("requestId", "web-used")
                .type(ENTER);
        browser.sees("[role=alert]", "Nothing was started", "web-used is SUCCEEDED");
        assertThat(browser.focused()).isEqualTo("Job id");

        int rejections = rejections();
        browser.evaluate("document.querySelector('[role=alert]').remove()");
        browser.fill("outputPath", "elsewhere").type(ENTER);
        browser.sees("[role=alert]", "web-used is SUCCEEDED");
        assertThat(rejections()).isEqualTo(rejections);
    }

    @Test
    void theIngestFormCopiesFiles() throws IOException {
        bench.upload("form/a.csv", "x".repeat(2_048));
        bench.upload("form/b.png", "x");
        open("#/new");
        browser.press("Ingest");
        browser.fill("server", "partner")
                .fill("sourcePath", "/form")
                .fill("outputPath", "raw/form")
                .fill("include", "*.{csv,tsv}, *.log");
        browser.fill("requestId", "web-ingest-form").type(ENTER);

        seesJob("SUCCEEDED");
        assertThat(browser.sees("[data-key=Files]", "Largest copied", "a.csv")).doesNotContain("Failed", "b.png");
        browser.go("#/?search=web-ingest-form");
        browser.sees(".jobs tbody tr", "ftp-ingest", "1 file copied, 2.0 KB");
    }

    @Test
    void theEditorChecksWhatIsTypedAndRecordsNothingUntilItIsSent() throws IOException {
        open("#/new");
        browser.fill("inputPaths", "input.txt").fill("outputPath", "counts").press("Edit as JSON");
        browser.sees(".verdict", "no fault");
        assertThat(browser.valueOf("json")).contains("\"input.txt\"");

        String request =
                "{\"type\": \"wordcount\", \"name\": \"web-editor\",\n\"inputPaths\": \"input.txt\", \"outputPath\": \"counts\"%s}";
        browser.fill("json", request.formatted(",")).sees(".verdict", "not valid JSON", "line 2");
        browser.fill("json", request.formatted(", \"topp\": 1")).sees(".verdict", "Did you mean 'top'");
        fitsAPhone("editor");
        assertThat(jobsFound("web-editor")).isEmpty();

        browser.fill("json", request.formatted(", \"stopWords\": [\"a, b\"]")).press("Send");
        String id = seesJob("SUCCEEDED");
        assertThat(jobsFound("web-editor")).containsExactly(id);

        // The form would cut that stop word in two.
        browser.press("Edit and send again");
        assertThat(browser.valueOf("json")).contains("\"a, b\"").doesNotContain("requestId");
    }

    @Test
    void eachFormHasEveryFieldOfItsRequest() {
        JsonNode schemas = rest.get("/q/openapi?format=json").json().at("/components/schemas");
        open("#/");
        Map.of(
                        "wordcount",
                        "WordCountFields",
                        "ftp-ingest",
                        "IngestRequest",
                        "jar",
                        "JarRequest",
                        "spark",
                        "SparkRequest")
                .forEach((type, schema) -> {
                    browser.go("#/new/" + type);
                    browser.one(".tabs [aria-current][href$='" + type + "']");
                    assertThat(
                                    browser.evaluate(
                                            "return ['type', ...[...document.querySelectorAll('main [name]')].map(one => one.name)]"))
                            .asInstanceOf(InstanceOfAssertFactories.LIST)
                            .containsExactlyInAnyOrderElementsOf(schemas.get(schema)
                                    .get("properties")
                                    .propertyStream()
                                    .map(Map.Entry::getKey)
                                    .toList());
                });
    }
}
