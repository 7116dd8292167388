package dev.bobbin.tasks.ingest.sftp;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
    private static final long ROUND_TRIP = Duration.ofMillis(50).toNanos();

    private final ReadAhead readAhead = new ReadAhead();
    private long now = ROUND_TRIP;

    @Test
    void growsToItsLimitWhileEachRoundTripBringsAllThatWasAskedFor() {
        readAhead.opened(0, now);
        assertThat(readAhead.bytes()).isEqualTo(ReadAhead.LEAST_BYTES);

        for (int trip = 0; trip < 10; trip++) {
            takeInOneRoundTrip(readAhead.bytes());
        }

        assertThat(readAhead.bytes()).isEqualTo(ReadAhead.MOST_BYTES);
        assertThat(readAhead.suitsLargeReads()).isTrue();
    }

    @Test
    void shrinksAndGoesBackToSmallReadsWhenTheTransferSlowsDown() {
        readAhead.opened(0, now);
        takeInOneRoundTrip(ReadAhead.MOST_BYTES);
        takeInOneRoundTrip(ReadAhead.MOST_BYTES);

        takeInOneRoundTrip(1_000);
        takeInOneRoundTrip(1_000);

        assertThat(readAhead.bytes()).isEqualTo(ReadAhead.LEAST_BYTES);
        assertThat(readAhead.suitsLargeReads()).isFalse();
    }

    private void takeInOneRoundTrip(int bytes) {
        now += ROUND_TRIP;
        readAhead.took(bytes, now);
    }
}
