package dev.bobbin.jobtype.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.tasks.protocol.IngestFile;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MinAgeTest {
    private static final Duration MIN_AGE = Duration.ofMinutes(5);
    private static final Instant NOW = Instant.parse("2027-01-20T12:00:00Z");

    private static String fate(ServerClock clock, Instant now, Instant time) {
        IngestFile file = new MinAge(MIN_AGE, clock, now, Duration.ofHours(1), "")
                .check(new IngestFile("a", 1, time.toEpochMilli()));
        return file.watchMillis() > 0
                ? "watched " + file.watchMillis() / 1_000
                : file.outcome().name();
    }

    @Test
    void noClockLetsAYoungFileThroughAndAMeasuredOneHoldsNoOldFileBack() {
        Random random = new Random(14);
        for (int round = 0; round < 2_000; round++) {
            long lead = random.nextBoolean() ? 900L * random.nextInt(-48, 57) : random.nextLong(-1L << 28, 1L << 28);
            Instant serverNow = NOW.plusSeconds(lead);
            long age = random.nextInt(900);
            Instant time = serverNow.minusSeconds(age);
            long reading = serverNow.minusSeconds(random.nextInt(60)).toEpochMilli();
            ServerClock measured = ServerClock.Measured.of(reading, NOW, MIN_AGE);
            ServerClock unknown = new ServerClock.Unknown(OptionalLong.of(reading), NOW);

            for (ServerClock clock : List.of(measured, unknown)) {
                IngestFile file =
                        new MinAge(MIN_AGE, clock, NOW, MIN_AGE, "").check(new IngestFile("a", 1, time.toEpochMilli()));
                if (file.outcome() == IngestFile.Outcome.PENDING) {
                    assertThat(age * 1_000 + file.watchMillis())
                            .as("%s", clock)
                            .isGreaterThanOrEqualTo(MIN_AGE.toMillis());
                }
            }
            if (age >= MIN_AGE.toSeconds() + 60) {
                assertThat(fate(measured, NOW, time)).isEqualTo("PENDING");
            }
        }
    }

    @Test
    void aFileDatedInTheFutureIsWatchedRatherThanDeferredForEver() {
        assertThat(fate(ServerClock.Measured.of(NOW.toEpochMilli(), NOW, MIN_AGE), NOW, NOW.plus(Duration.ofDays(30))))
                .isEqualTo("watched 300");
    }

    @Test
    void theStartOfSummerTimeAgesNoFile() {
        Instant now = Instant.parse("2027-03-28T01:01:00Z");
        Instant shownForTwoMinutesAgo = Instant.parse("2027-03-28T01:59:00Z");
        long reading = Instant.parse("2027-03-28T03:01:00Z").toEpochMilli();

        assertThat(fate(ServerClock.Measured.of(reading, now, MIN_AGE), now, shownForTwoMinutesAgo))
                .isEqualTo("watched 300");
        assertThat(fate(new ServerClock.Trusted(ZoneId.of("Europe/Zurich"), now), now, shownForTwoMinutesAgo))
                .isEqualTo("DEFERRED");
    }
}
