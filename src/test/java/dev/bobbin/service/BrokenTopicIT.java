package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.TopicLog;
import org.junit.jupiter.api.Test;

class BrokenTopicIT {
    private final Jobs jobs = new Jobs();

    @Test
    void aTenantWhoseResultTopicRefusesWritesHoldsUpOnlyItsOwnResults() throws Exception {
        try (Installation bobbin = Installation.create()
                .set("bobbin.tenants.red.paths", "/jobs")
                .set("bobbin.shared-requests", true)
                .set("bobbin.paths.allowed", "/jobs")) {
            Replica first = bobbin.start();
            TopicLog redResults = bobbin.log("red.results");
            bobbin.limitRecords("red.results", 100);

            bobbin.sendAs("red", jobs.local("r1"));
            bobbin.sendAs("red", jobs.local("r2").put("after", "r1"));
            await().atMost(Replica.PATIENCE)
                    .ignoreExceptions()
                    .until(() ->
                            first.metric("bobbin_undelivered_records", "topic=\"" + bobbin.topic("red.results") + "\"")
                                    == 2);
            jobs.assertRight(bobbin.run(jobs.local("other")));
            jobs.assertRight(first.job("red~r2"));
            first.awaitReady();
            await().untilAsserted(() ->
                    assertThat(first.process().output()).contains(bobbin.topic("red.results") + " refuses writes"));

            first.stop();
            Replica second = bobbin.start();
            jobs.assertRight(bobbin.run(jobs.local("later")));
            assertThat(redResults.all()).isEmpty();
            bobbin.limitRecords("red.results", 1_000_000);

            jobs.assertRight(redResults.awaitKey("red~r2").json());
            jobs.assertRight(redResults.awaitKey("red~r1").json());
            await().until(() -> second.metric("bobbin_undelivered_records") == 0);
            assertThat(redResults.all()).hasSize(2);
            assertThat(bobbin.results().all()).hasSize(2);
        }
    }
}
