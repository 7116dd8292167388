package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** The console in Chromium. All its tests share one browser, and none touches the mouse. */
abstract class ConsoleCase {
    /** It has no slash, so it can name a file. */
    static final String HTML = "\"'><img src=x onerror=alert(1)><b>&amp;";

    static final String SCRIPT = "<script>alert(2)</script>";

    final Workbench bench;
    final Replica rest;
    final Browser browser;

    ConsoleCase() {
        this(Workbench.shared());
    }

    ConsoleCase(Workbench bench) {
        this.bench = bench;
        this.rest = bench.rest();
        this.browser = Browser.shared(bench.shell());
        browser.resize(1280, 900);
    }

    /** The browser logs each refused call, which a test may well cause. Anything else is a fault of the console's. */
    @AfterEach
    void nothingBecameMarkupOrThrew() {
        assertThat(browser.all("main :is(img, script, b)")).isEmpty();
        assertThat(browser.complaints())
                .allMatch(complaint -> complaint.matches("\\S+/api/\\S+ - Failed to load resource.*"));
    }

    void open(String fragment) {
        browser.open(rest.url() + "/" + fragment);
        browser.sees("h1");
    }

    /** The id of the job whose page shows this status, once one does. */
    String seesJob(String status) {
        browser.sees(".title .badge", status);
        return browser.text("h1");
    }

    void seesRows(String... ids) {
        browser.until(
                () -> assertThat(browser.texts(".rows tbody th a:first-child")).containsExactly(ids));
    }

    /** The latest jobs whose id, name or labels hold these words. */
    List<String> jobsFound(String words) {
        return rest.get("/api/jobs?search=" + words)
                .json()
                .get("jobs")
                .valueStream()
                .map(job -> job.get("jobId").asText())
                .toList();
    }

    int rejections() {
        return rest.get("/api/counts").json().get("REJECTED").asInt();
    }

    void fitsAPhone(String screenshot) throws IOException {
        browser.screenshot(screenshot);
        browser.resize(400, 700);
        assertThat((Long) browser.evaluate("return document.documentElement.scrollWidth"))
                .isLessThanOrEqualTo(400);
        browser.screenshot(screenshot + "-narrow");
        browser.resize(1280, 900);
    }
}
