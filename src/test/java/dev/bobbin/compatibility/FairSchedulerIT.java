package dev.bobbin.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.Replica;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One node of four cores, of which the Fair Scheduler lets masters have half. */
@Tag("compatibility")
class FairSchedulerIT {
    @Test
    void jobsRunInAQueueThatIsMadeOnFirstUse() throws Exception {
        try (Elsewhere site = Elsewhere.with(Map.of(
                "yarn.resourcemanager.scheduler.class",
                "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler",
                "yarn.nodemanager.resource.cpu-vcores",
                "4"))) {
            assertThat(site.doctor("root", 1)).contains("'root' is a parent queue");
            Replica replica = site.bobbin.set("bobbin.yarn.queue", "fresh").start();
            assertThat(replica.process().output()).contains("'fresh' does not exist yet");
            int lines = 120_000_000 / Jobs.TEXT.length();

            JsonNode large = site.bobbin.run(Map.of(
                    "type", "wordcount",
                    "requestId", "large",
                    "inputPaths",
                            site.write("/large.txt", Jobs.TEXT.repeat(lines).getBytes(UTF_8)),
                    "outputPath", "/large",
                    "timeout", "2m"));

            assertThat(large.path("totalWords").asLong()).as("%s", large).isEqualTo(6L * lines);
            site.threeJobs.runAndCheck();
        }
    }
}
