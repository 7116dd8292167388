package dev.bobbin.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

class PaceTest {
    private static final long SECOND = 1_000_000_000L;
    private static final long FASTEST = SECOND / 20;
    private static final long SLOWEST = 2 * SECOND;

    private record Looks(int count, long lateBy) {}

    @Test
    void aJobOfHoursIsLookedAtLessThanOnceASecondAndItsEndIsSeenAtOnce() {
        long length = 3 * 3_600 * SECOND;

        Looks looks = follow(length, time -> FakeEngine.running((double) time / length));

        assertThat(looks.count).isLessThan(3 * 3_600 * 2 / 3);
        assertThat(looks.lateBy).isLessThanOrEqualTo(FASTEST);
    }

    @Test
    void aJobThatRestsJustBeforeItsEndIsNotLookedAtOftenForEver() {
        assertThat(follow(3_600 * SECOND, time -> FakeEngine.running(1)).count).isLessThan(3_600);
    }

    @Test
    void aShortJobIsFollowedCloselyHoweverLongItWasQueued() {
        RunStatus queued = new RunStatus(RunStatus.State.RUNNING, 0, null, "", "YARN to start it", List.of());

        Looks looks = follow(3_605 * SECOND, time -> time < 3_600 * SECOND ? queued : FakeEngine.running(0));

        assertThat(looks.count).isLessThan(3_600);
        assertThat(looks.lateBy).isLessThanOrEqualTo(FASTEST);
    }

    @Test
    void whateverItsProgressSaysNoJobEndsMoreThanHalfAPercentLate() {
        Random random = new Random(16);
        for (int job = 0; job < 200; job++) {
            long length = (long) (SECOND * Math.pow(10, 3 * random.nextDouble()));
            double reached = random.nextDouble();

            Looks looks = follow(length, time -> FakeEngine.running(reached * time / length));

            assertThat(looks.lateBy).isLessThanOrEqualTo(Math.max(FASTEST, length / 200));
        }
    }

    private static Looks follow(long length, LongFunction<RunStatus> statusAt) {
        Pace pace = new Pace(0);
        int count = 0;
        long now = 0;
        for (; now < length; count++) {
            pace.saw(statusAt.apply(now), now);
            now += Math.max(FASTEST, Math.min(SLOWEST, pace.pause(now)));
        }
        return new Looks(count, now - length);
    }
}
