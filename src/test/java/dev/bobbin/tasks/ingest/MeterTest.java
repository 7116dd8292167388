package dev.bobbin.tasks.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class MeterTest {
    @Test
    void bytesWaitTheirTurnAndIdleTimeEarnsNoBurst() {
        Meter meter = new Meter(1_000);
        long later = System.nanoTime() + TimeUnit.HOURS.toNanos(1);

        assertThat(Duration.ofNanos(meter.reserve(2_000, later))).hasMillis(1_950);
        assertThat(Duration.ofNanos(meter.reserve(500, later))).hasMillis(2_450);
    }
}
