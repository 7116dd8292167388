package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.service.FullQueue;
import dev.bobbin.service.Jobs;
import dev.bobbin.service.Yarn;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.TcpProxy;
import java.io.IOException;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs on the shared cluster. */
class ConsoleYarnIT extends ConsoleCase {
    private static final String ADMIN = "token-of-an-admin";

    @Test
    void anAttemptOnYarnLinksToItsApplication() throws IOException {
        Replica onYarn = Installation.shared().replica();
        JsonNode job = onYarn.run(new Jobs().onYarn("web-yarn"));

        browser.open(onYarn.url() + "/#/jobs/web-yarn");

        browser.sees(".timeline a", job.at("/applicationIds/0").asText());
        assertThat(browser.one(".timeline a").getDomAttribute("href"))
                .isEqualTo(job.get("trackingUrl").asText());
        browser.sees(
                ".facts", "YARN, queue default", job.at("/usage/vcoreSeconds").asText() + " vcore-seconds");
        fitsAPhone("yarn");
        browser.go("#/?search=web-yarn");
        browser.sees(".jobs tbody tr", "SUCCEEDED", "6 words");
    }

    @Test
    @Tag("long")
    void aCancelThatYarnCannotCarryOutShowsAsPendingUntilAnAdminAbandonsTheJob() throws Exception {
        int yarnPort = HadoopCluster.shared()
                .conf()
                .getSocketAddr(YarnConfiguration.RM_ADDRESS, null, 0)
                .getPort();
        try (TcpProxy yarn = new TcpProxy(yarnPort, client -> bytes -> {
                    if (bytes.contains("forceKillApplication")) {
                        client.close();
                    }
                    return !client.isClosed();
                });
                Installation bobbin = Installation.create();
                FullQueue queue = new FullQueue()) {
            Replica own = bobbin.setInHadoop(YarnConfiguration.RM_ADDRESS, yarn.address())
                    .set("bobbin.auth.tokens.ops.token", ADMIN)
                    .set("bobbin.auth.tokens.ops.roles", "admin")
                    .start();
            own.post("/api/jobs", new Jobs().held("web-stuck"), "Authorization", "Bearer " + ADMIN);
            browser.open(own.url() + "/#/jobs/web-stuck");
            browser.fill("token", ADMIN).type(ENTER);
            ApplicationId application = ApplicationId.fromString(browser.sees(".timeline a", "application_"));
            browser.press("Cancel job");
            browser.type(ENTER);

            seesJob("CANCELLING");
            browser.sees("[data-key=stopping]", "cancelled by ops");
            assertThat(browser.text(".title")).doesNotContain("Cancel job");
            browser.press("Abandon");
            browser.screenshot("stuck");
            browser.type(ENTER);
            browser.sees(".timeline", "Abandoned by ops");

            Yarn.shared().client().killApplication(application);
            browser.open("about:blank");
        }
    }
}
