package dev.bobbin.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs the commands in the README, the tutorial and the examples' page as they are written, but on free ports. */
class ExamplesIT {
    private static final Workbench BENCH = Workbench.shared();

    private final Shell shell = BENCH.shell();

    @BeforeAll
    static void lookLikeACheckout() {
        BENCH.shell()
                .with("CHECKOUT", Shell.CHECKOUT.toString())
                .start("cp -r \"$CHECKOUT/docs\" . && ln -s \"$CHECKOUT\"/{bobbin,examples,target} .")
                .exitsWith(0);
    }

    @Test
    void theReadmesCommandsRunThreeJobs() throws IOException {
        shell.require("command -v kcat && command -v curl");
        String commands = blocks("README.md", "## Use it").replace("./bobbin standalone\n", "");

        assertThat(shell.start(commands).exitsWith(0).out()).contains("from-cli SUCCEEDED", "\"jobId\":\"from-rest\"");

        for (String id : List.of("from-cli", "from-rest", "from-kafka")) {
            await().atMost(Replica.PATIENCE).until(() -> BENCH.rest().job(id).has("finishTime"));
            assertThat(BENCH.rest().job(id).path("totalWords").asLong()).as(id).isPositive();
        }
    }

    @Test
    void eachClientGetsItsOwnResultOrItsRejection() throws IOException {
        shell.require("command -v kcat && command -v jq && /usr/bin/python3 -c 'import confluent_kafka'");
        List<String> commands =
                blocks("examples/README.md", "## Send a request").lines().toList();

        assertThat(commands).hasSize(3).allSatisfy(command -> {
            JsonNode result = shell.start(command).exitsWith(0).json();
            assertThat(result.get("topWords")).hasSize(3);
            JsonNode rejection =
                    shell.start(command.replace("docs/", "/etc/")).exitsWith(1).json();
            assertThat(rejection.at("/error/code").asText()).isEqualTo("FORBIDDEN");
        });
    }

    @Test
    void theSpringExampleGetsItsResultOnItsReplyTopic() throws IOException {
        JsonNode result = shell.with("LIBRARIES", System.getProperty("java.class.path"))
                .start(blocks("examples/README.md", "## From Spring"))
                .exitsWith(0)
                .json();

        assertThat(result.get("topWords")).hasSize(3);
    }

    @Test
    void theNightlyTemplateCountsWhatArrived() throws IOException {
        BENCH.upload("out/tonight.txt", "moon moon owl");

        assertThat(shell.start(blocks("examples/README.md", "## Nightly"))
                        .exitsWith(0)
                        .out())
                .contains("nightly is now version 1", " 02:30:00 +00:00")
                .containsPattern("count +SUCCEEDED");

        String run = BENCH.rest()
                .get("/api/jobs?template=nightly")
                .json()
                .at("/jobs/0/jobId")
                .asText();
        assertThat(BENCH.rest().job(run + ".count").at("/topWords/0/count").asInt())
                .isEqualTo(2);
        shell.start("./bobbin delete-template nightly").exitsWith(0);
    }

    @Test
    void theTutorialFillsInThreeDays() {
        String commands = Stream.of("## Count one day", "## Make it", "## Fill in", "## When a run fails")
                .map(heading -> blocks("docs/tutorial.md", heading))
                .collect(Collectors.joining());

        assertThat(shell.start(commands).exitsWith(0).out()).contains("ERROR\t2", "It failed.", "chart.png");
        assertThat(BENCH.folder.resolve("tutorial/words/dt=2025-05-03/part-r-00000"))
                .hasContent("WARN\t1\nslow\t1");
    }

    private static String blocks(String page, String heading) {
        String text = Assertions.contentOf(Path.of(page).toFile(), UTF_8);
        String section = Splitter.on("\n## ")
                .split(text.substring(text.indexOf(heading)))
                .iterator()
                .next();
        return Pattern.compile("(?s)```bash\n(.*?)```")
                .matcher(section)
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining())
                .replace("http://127.0.0.1:8080", BENCH.rest().url())
                .replace("127.0.0.1:9092", BENCH.kafkaAddress());
    }
}
