package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Jobs on the shared cluster. */
class ConsoleYarnIT extends ConsoleCase {
    private final Replica onYarn = Installation.shared().replica();

    @Test
    void anAttemptOnYarnLinksToItsApplication() throws IOException {
        JsonNode job = onYarn.run(new Jobs().onYarn("web-yarn"));

        browser.open(onYarn.url() + "/#/jobs/web-yarn");

        browser.sees(".timeline a", job.at("/applicationIds/0").asText());
        assertThat(browser.one(".timeline a").getDomAttribute("href"))
                .isEqualTo(job.get("trackingUrl").asText());
        browser.sees(".facts", "YARN, queue default");
        fitsAPhone("yarn");
    }
}
