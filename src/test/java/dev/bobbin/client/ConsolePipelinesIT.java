package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Rectangle;

/** Pipelines, and jobs that wait for data. */
class ConsolePipelinesIT extends ConsoleCase {
    private static final String DIAMOND = """
            {"type": "pipeline", "requestId": "web-flow", "steps": [
              {"id": "first", %1$s "inputPaths": "input.txt"},
              {"id": "left", %1$s "inputPaths": "input.txt", "waitFor": "flow/_SUCCESS"},
              {"id": "right", %1$s "inputPaths": "flow/late.txt", "after": "first"},
              {"id": "last", %1$s "inputPaths": "input.txt", "after": ["first", "left", "right"]}]}""".formatted("\"type\": \"wordcount\", \"outputPath\": \"counts\",");

    @Test
    void aPipelineIsDrawnLiveAndItsRerunKeepsWhatSucceeded() throws IOException {
        rest.submit(DIAMOND);
        open("#/jobs/web-flow");
        seesSteps("first SUCCEEDED", "left PENDING", "right FAILED", "last NOT RUN");
        assertThat(browser.all(".graph path"))
                .map(line -> line.getDomAttribute("data-edge"))
                .containsExactlyInAnyOrder("first left", "first right", "first last", "left last", "right last");
        assertThat(box("first").x).isLessThan(box("left").x);
        assertThat(box("left").x).isEqualTo(box("right").x).isLessThan(box("last").x);
        assertThat(Math.abs(box("left").y - box("right").y)).isGreaterThan(box("left").height);
        browser.sees(".jobs", "Waiting for", "flow/_SUCCESS");
        browser.screenshot("pipeline");
        assertThat(rest.get("/api/jobs?search=web-flow&steps=false").json().get("jobs"))
                .singleElement()
                .satisfies(job -> assertThat(job.get("jobId").asText()).isEqualTo("web-flow"));
        assertThat(rest.get("/api/counts?steps=false").json().get("PENDING").asInt())
                .isLessThan(rest.get("/api/counts").json().get("PENDING").asInt());
        assertThat(rest.get("/api/counts?steps=no").status()).isEqualTo(400);

        browser.one(".step[data-key=left]").sendKeys(ENTER);
        browser.sees("[data-key=waiting]", "flow/_SUCCESS to appear");
        browser.resize(400, 900);
        browser.press("web-flow");
        browser.one(".graph");
        assertThat(box("first").y).isLessThan(box("last").y);
        browser.screenshot("pipeline-narrow");

        Path folder = Files.createDirectories(bench.folder.resolve("flow"));
        Files.writeString(folder.resolve("late.txt"), "late");
        Files.createFile(folder.resolve("_SUCCESS"));
        seesSteps("first SUCCEEDED", "left SUCCEEDED", "right FAILED", "last NOT RUN");
        browser.press("Rerun");
        browser.sees("dialog", "steps that succeeded are kept");
        browser.press("Rerun");
        seesSteps("first SUCCEEDED kept", "left SUCCEEDED kept", "right SUCCEEDED", "last SUCCEEDED");

        browser.resize(320, 900);
        browser.go("#/overview");
        browser.sees("[data-key='Unsuccessful today'] [data-key=web-flow]", "repaired by a rerun");
        assertThat(browser.all("[data-key='Unsuccessful today'] [data-key^='web-flow.']"))
                .isEmpty();
        browser.press("web-flow");
        browser.sees("[data-key=reruns]", "has done its work");
        assertThat(browser.texts(".title button")).doesNotContain("Rerun");
        browser.sees(".graph", "Scroll sideways");
    }

    @Test
    void inAnyGraphBoxesAreApartAndNoLineRunsBehindOne() {
        Random random = new Random(18);
        open("#/jobs/none");
        for (int round = 0; round < 20; round++) {
            List<Map<String, Object>> steps = new ArrayList<>();
            for (int step = random.nextInt(12); step >= 0; step--) {
                List<Object> after = steps.stream()
                        .map(known -> known.get("id"))
                        .filter(id -> random.nextInt(3) == 0)
                        .toList();
                steps.add(Map.of("id", "s" + step, "jobId", "j", "status", "PENDING", "after", after));
            }
            Collections.shuffle(steps, random);

            assertThat(browser.evaluate("""
                            const { graph } = await import('./console/graph.js');
                            document.querySelector('main').replaceChildren(graph(arguments[0], arguments[1]));
                            const boxes = [...document.querySelectorAll('.step')];
                            const at = ({ x, y }, margin) => boxes.filter(box => x > box.offsetLeft - margin && y > box.offsetTop - margin
                              && x < box.offsetLeft + box.offsetWidth + margin && y < box.offsetTop + box.offsetHeight + margin);
                            const overlapping = boxes.filter(box => at({ x: box.offsetLeft, y: box.offsetTop }, 1).length > 1);
                            const astray = [...document.querySelectorAll('path')].filter(line => {
                              const length = line.getTotalLength();
                              const ends = [0, length].flatMap(along => at(line.getPointAtLength(along), 1)).map(box => box.dataset.key);
                              return ends.join(' ') !== line.dataset.edge
                                || Array.from({ length: 30 }, (unused, i) => line.getPointAtLength(length * i / 30)).some(point => at(point, -1).length > 0);
                            });
                            return [...overlapping, ...astray].map(wrong => wrong.dataset.key ?? wrong.dataset.edge)""", steps, round % 2 == 0 ? 10_000 : 0))
                    .as("%s", steps)
                    .isEqualTo(List.of());
        }
    }

    private void seesSteps(String... steps) {
        browser.until(() -> assertThat(browser.texts(".step"))
                .map(text -> text.replaceAll("\\s+", " "))
                .zipSatisfy(List.of(steps), (shown, wanted) -> assertThat(shown).startsWith(wanted)));
    }

    private Rectangle box(String step) {
        return browser.one(".step[data-key=" + step + "]").getRect();
    }
}
