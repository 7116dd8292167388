package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class LargeLedgerIT {
    private final Jobs jobs = new Jobs();

    @Test
    void aHundredThousandRememberedJobsComeBackInTheServicesHeap() throws Exception {
        try (Installation bobbin = Installation.create()) {
            Replica first = bobbin.start();
            first.run(jobs.onYarn("template"));
            first.stop();
            FilledLedger.fill(bobbin, "template", 100_000);

            Replica restarted = bobbin.start();

            assertThat(restarted.job("old-0").get("totalWords").asLong()).isEqualTo(6);
            assertThat(restarted.post("/api/jobs", jobs.local("old-99999")).status())
                    .isEqualTo(409);
            jobs.assertRight(restarted.run(jobs.local("new")));
            assertThat(restarted
                            .get("/api/jobs?limit=2&status=succeeded")
                            .json()
                            .findValuesAsText("jobId"))
                    .containsExactly("new", "old-99999");
        }
    }
}
