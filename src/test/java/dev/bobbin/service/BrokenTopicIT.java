package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.TopicLog;
import org.junit.jupiter.api.Test;

class BrokenTopicIT {
    private final int managementPort = Ports.free();
    private final Jobs jobs = new Jobs();

    @Test
    void aTenantWhoseResultTopicRefusesWritesHoldsUpOnlyItsOwnResults() throws Exception {
        try (Installation bobbin = Installation.create()
                .set("bobbin.management.port", managementPort)
                .set("bobbin.tenants.red.paths", "/jobs")
                .set("bobbin.shared-requests", true)
                .set("bobbin.paths.allowed", "/jobs")) {
            Replica first = start(bobbin);
            TopicLog redResults = bobbin.log("red.results");
            bobbin.alterTopic("red.results", "max.message.bytes", 100);

            bobbin.sendAs("red", jobs.local("r1"));
            bobbin.sendAs("red", jobs.local("r2").put("after", "r1"));
            await().atMost(Replica.PATIENCE)
                    .ignoreExceptions()
                    .until(() ->
                            first.metric("bobbin_undelivered_records", "topic=\"" + bobbin.topic("red.results") + "\"")
                                    == 2);
            jobs.assertRight(bobbin.run(jobs.local("other")));
            first.awaitReady();
            await().untilAsserted(() ->
                    assertThat(first.process().output()).contains(bobbin.topic("red.results") + " refuses writes"));

            first.stop();
            Replica second = start(bobbin);
            jobs.assertRight(bobbin.run(jobs.local("later")));
            assertThat(redResults.all()).isEmpty();
            bobbin.alterTopic("red.results", "max.message.bytes", 1_000_000);

            jobs.assertRight(redResults.awaitKey("red~r2").json());
            jobs.assertRight(redResults.awaitKey("red~r1").json());
            await().until(() -> second.metric("bobbin_undelivered_records") == 0);
            assertThat(redResults.all()).hasSize(2);
            assertThat(bobbin.results().all()).hasSize(2);
        }
    }

    /** With tenants, the metrics are open only on the management port. */
    private Replica start(Installation bobbin) {
        return new Replica(bobbin.launch().process(), managementPort).awaitReady();
    }
}
