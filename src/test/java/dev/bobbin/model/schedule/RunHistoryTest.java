package dev.bobbin.model.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunHistoryTest {
    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");

    private static Schedule every(int hours) {
        return new Schedule(
                "0 */" + hours + " * * *",
                ZoneOffset.UTC,
                null,
                null,
                Schedule.Overlap.QUEUE,
                Schedule.CatchUp.ALL,
                Duration.ofDays(7),
                0,
                Duration.ofHours(1));
    }

    @Test
    void itKnowsEachTimesLatestEndingOrAdmitsThatItHasForgotten() {
        Random random = new Random(7);
        for (int history = 0; history < 200; history++) {
            int kept = random.nextBoolean() ? 1_000 : 4;
            RunHistory spans = RunHistory.EMPTY;
            Map<Instant, RunHistory.Ending> expected = new HashMap<>();
            int hours = 2;
            for (int run = 0; run < 60; run++) {
                hours = random.nextInt(20) == 0 ? 1 + random.nextInt(3) : hours;
                // A rerun can be for a time of an earlier cron.
                Instant time = START.plus(Duration.ofHours(
                        random.nextInt(10) == 0 ? random.nextInt(48) : (long) hours * random.nextInt(48 / hours)));
                RunHistory.Ending ending =
                        random.nextInt(5) == 0 ? RunHistory.Ending.FAILED : RunHistory.Ending.SUCCEEDED;
                spans = spans.with(time, ending, every(hours)).latest(kept);
                expected.put(time, ending);
            }
            for (int hour = 0; hour < 48; hour++) {
                Instant time = START.plus(Duration.ofHours(hour));
                Optional<RunHistory.Ending> known = spans.endingOf(time);
                if (kept > 4 || !known.equals(Optional.of(RunHistory.Ending.UNKNOWN))) {
                    assertThat(known)
                            .as("history %d at %s", history, time)
                            .isEqualTo(Optional.ofNullable(expected.get(time)));
                }
            }
        }
    }

    @Test
    void timesThatEndedAlikeShareOneEntryInWhateverOrderTheyEnd() {
        List<Integer> hours = new ArrayList<>(IntStream.range(0, 100).boxed().toList());
        Collections.shuffle(hours, new Random(1));
        RunHistory history = RunHistory.EMPTY;
        for (int hour : hours) {
            history = history.with(START.plus(Duration.ofHours(hour)), RunHistory.Ending.SUCCEEDED, every(1));
        }

        assertThat(history.spans()).hasSize(1);
    }
}
