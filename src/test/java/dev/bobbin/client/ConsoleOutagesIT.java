package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import dev.bobbin.client.Gateway.Fault;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The console while answers are slow, lost or refused. */
@Tag("long")
class ConsoleOutagesIT extends ConsoleCase {
    private final Gateway gateway = new Gateway(rest.url());

    ConsoleOutagesIT() throws IOException {}

    @AfterEach
    void closeTheGateway() {
        browser.open("about:blank");
        gateway.close();
    }

    @Override
    void open(String fragment) {
        browser.open(gateway.url() + "/" + fragment);
        browser.sees("h1");
    }

    @Test
    void anOutageShowsWhileScrolledAndLeavesThePage() throws IOException {
        rest.run(Workbench.wordCount("out-page"));
        browser.resize(400, 300);
        open("#/jobs/out-page");
        seesJob("SUCCEEDED");
        browser.evaluate("scrollTo(0, 10000)");

        gateway.inject(Fault.UNAVAILABLE, "GET /api/.*");
        browser.sees("#outage", "503", "keeps trying");
        assertThat(browser.isOnScreen("#outage")).isTrue();
        assertThat(browser.isOnScreen("h1")).isFalse();
        seesJob("SUCCEEDED");
        browser.screenshot("outage");

        gateway.mend();
        browser.until(() -> assertThat(browser.text("#outage")).isEmpty());
    }

    @Test
    void aFormThatIsSentAgainAfterA503OrALostAnswerStartsOneJob() {
        openForm("out-lost");
        gateway.inject(Fault.UNAVAILABLE, "POST .*");
        browser.press("Start");
        browser.sees("[role=alert]", "503", "Try again in 1 second");
        assertThat(jobsFound("out-lost")).isEmpty();

        gateway.inject(Fault.LOSSY, "POST /api/jobs.*");
        browser.press("Start");
        browser.sees("[role=alert]", "504", "nothing is done twice");
        gateway.mend();
        browser.reload();
        browser.press("Start");

        String id = seesJob("SUCCEEDED");
        browser.sees("#flash", "earlier request had arrived");
        assertThat(jobsFound("out-lost")).containsExactly(id);
    }

    @Test
    void aFormThatIsEditedAfterALostAnswerNamesTheJobThatDidStart() {
        openForm("out-edited");
        gateway.inject(Fault.LOSSY, "POST /api/jobs.*");
        browser.press("Start");
        browser.sees("[role=alert]", "504");
        gateway.mend();
        String first = jobsFound("out-edited").get(0);

        browser.fill("stopWords", "the").type(ENTER);
        browser.sees("[role=alert]", "did arrive, as " + first);
        browser.press("Start");

        assertThat(seesJob("SUCCEEDED")).isNotEqualTo(first);
    }

    @Test
    void aRerunWhoseAnswerIsLostStartsOnce() {
        rest.run(Workbench.wordCount("out-rerun"));
        open("#/jobs/out-rerun");
        browser.press("Rerun");
        browser.sees("dialog");
        gateway.inject(Fault.LOSSY, "POST /api/jobs.*");
        browser.press("Rerun");
        browser.sees("dialog [role=alert]", "504");
        browser.sees("[data-key=reruns]", "rerun as out-rerun.r");

        gateway.mend();
        browser.press("Rerun");

        browser.sees("h1", "out-rerun.r");
        assertThat(rest.job("out-rerun").get("reruns")).hasSize(1);
    }

    @Test
    void aSlowAnswerShowsAsBusyAndDoesNotPullTheUserBack() {
        openForm("out-slow");
        gateway.inject(Fault.SLOW, "POST /api/jobs.*");
        browser.press("Start");
        browser.one("form[aria-busy=true]");
        browser.type(ENTER);
        browser.press("Overview");
        browser.sees("h1", "Overview");

        gateway.mend();

        browser.sees("#flash", "Open it");
        assertThat(browser.text("h1")).isEqualTo("Overview");
        assertThat(gateway.calls()).containsOnlyOnce("POST /api/jobs");
        browser.press("Open it");
        seesJob("SUCCEEDED");
    }

    @Test
    void oldRowsDoNotStayUnderANewFilter() {
        rest.submit(Workbench.wordCount("out-old"));
        rest.submit(Workbench.wordCount("out-new"));
        open("#/?search=out-old");
        seesRows("out-old");

        gateway.inject(Fault.SLOW, "GET /api/jobs.*");
        browser.one("[name=search]")
                .sendKeys(org.openqa.selenium.Keys.BACK_SPACE.toString().repeat(3), "new");
        browser.sees("[aria-busy=true]", "Loading");
        assertThat(browser.all(".jobs")).isEmpty();

        gateway.mend();
        seesRows("out-new");
    }

    private void openForm(String name) {
        open("#/new");
        browser.press("More options");
        browser.fill("inputPaths", "input.txt").fill("outputPath", "counts").fill("name", name);
    }
}
