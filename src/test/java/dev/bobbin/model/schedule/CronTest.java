package dev.bobbin.model.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
    private static List<String> next(String cron, String zone, String after, int count) {
        ZoneId id = ZoneId.of(zone);
        return Cron.of(cron, id)
                .between(LocalDateTime.parse(after).atZone(id).toInstant(), Moments.LAST)
                .limit(count)
                .map(time -> time.atZone(id).toOffsetDateTime().toString())
                .toList();
    }

    @Test
    void aTimeInAGapFiresOnceAtTheGapsEnd() {
        assertThat(next("30 2 * * *", "Europe/Zurich", "2022-03-26T12:00", 2))
                .containsExactly("2022-03-27T03:00+02:00", "2022-03-28T02:30+02:00");
        assertThat(next("0 */2 * * *", "Africa/Cairo", "2025-04-24T23:00", 3))
                .containsExactly("2025-04-25T01:00+03:00", "2025-04-25T02:00+03:00", "2025-04-25T04:00+03:00");
    }

    @Test
    void aRepeatedTimeFiresOnceUnlessEveryHourIsMeant() {
        assertThat(next("59 1 * * *", "America/Los_Angeles", "2020-11-01T00:00", 2))
                .containsExactly("2020-11-01T01:59-07:00", "2020-11-02T01:59-08:00");
        assertThat(next("* * * * *", "America/Los_Angeles", "2020-11-01T01:00", 121).stream()
                        .filter(time -> time.contains("T01:")))
                .hasSize(120)
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0 13 * FRI    | 2027-01-08T00:00Z 2027-01-13T00:00Z 2027-01-15T00:00Z
            0 0 * * */3     | 2027-01-02T00:00Z 2027-01-03T00:00Z 2027-01-06T00:00Z
            0 0 * * 0,7     | 2027-01-03T00:00Z 2027-01-10T00:00Z 2027-01-17T00:00Z
            0 0 * * sun-mon | 2027-01-03T00:00Z 2027-01-04T00:00Z 2027-01-10T00:00Z
            0 0 L * *       | 2027-01-31T00:00Z 2027-02-28T00:00Z 2027-03-31T00:00Z
            0 0 * * MON#1   | 2027-01-04T00:00Z 2027-02-01T00:00Z 2027-03-01T00:00Z
            0 0 29 2 *      | 2028-02-29T00:00Z 2032-02-29T00:00Z 2036-02-29T00:00Z
            */20 1 12 * * ? | 2027-01-01T12:01Z 2027-01-01T12:01:20Z 2027-01-01T12:01:40Z
            @WEEKLY         | 2027-01-03T00:00Z 2027-01-10T00:00Z 2027-01-17T00:00Z
            """)
    void theFieldsMeanWhatTheyDoInCron(String cron, String times) {
        assertThat(String.join(" ", next(cron, "UTC", "2027-01-01T12:00", 3))).isEqualTo(times);
    }

    @Test
    void inEveryZoneTheTimesAreThoseOfAClockThatIsReadEveryMinute() {
        Random random = new Random(18);
        int changes = 0;
        for (String name : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
            ZoneId zone = ZoneId.of(name);
            Instant at = Instant.parse("1980-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(18_000)));
            for (int round = 0; round < 4; round++) {
                ZoneOffsetTransition change = zone.getRules().nextTransition(at);
                changes += change == null ? 0 : 1;
                at = change == null ? at.plus(Duration.ofDays(100)) : change.getInstant();
                check(new Reference(random, LocalDateTime.ofInstant(at.minusSeconds(1), zone)), zone, at, random);
            }
        }
        assertThat(changes).isGreaterThan(1_000);
    }

    private static void check(Reference reference, ZoneId zone, Instant middle, Random random) {
        Instant from = middle.truncatedTo(ChronoUnit.MINUTES).minus(Duration.ofHours(26));
        Instant to = from.plus(Duration.ofHours(52));
        List<Instant> expected = reference.times(zone, from, to);
        Cron cron = Cron.of(reference.text(), zone);
        String what = reference.text() + " in " + zone + " around " + middle;

        assertThat(cron.between(from.plusSeconds(1), to).toList()).as(what).isEqualTo(expected);
        // From any moment, even one within the repeated hour.
        Instant moment = middle.plusMillis(random.nextInt(14_400_000) - 7_200_000);
        assertThat(cron.after(moment).filter(time -> !time.isAfter(to)))
                .as(what)
                .isEqualTo(expected.stream().filter(moment::isBefore).findFirst());
        List<Instant> passed =
                expected.stream().filter(time -> !time.isAfter(moment)).toList();
        if (!passed.isEmpty()) {
            assertThat(cron.lastUpTo(moment, passed.get(0))).as(what).isEqualTo(Iterables.getLast(passed));
        }
    }

    /** A random cron that is likely to fire near a given local time. An empty set is a star. */
    private record Reference(Set<Integer> minutes, Set<Integer> hours, Set<Integer> days, Set<Integer> weekdays) {
        Reference(Random random, LocalDateTime near) {
            this(
                    some(random, 8, random.nextInt(4) * 15, random.nextInt(60)),
                    some(random, 3, (near.getHour() + random.nextInt(2)) % 24, random.nextInt(24)),
                    random.nextBoolean() ? Set.of() : some(random, 2, near.getDayOfMonth(), 1 + random.nextInt(31)),
                    random.nextBoolean()
                            ? Set.of()
                            : some(random, 2, near.getDayOfWeek().getValue() % 7, random.nextInt(7)));
        }

        private static Set<Integer> some(Random random, int starOdds, Integer... values) {
            return random.nextInt(starOdds) == 0 ? Set.of() : new TreeSet<>(List.of(values));
        }

        String text() {
            return Stream.of(minutes, hours, days, Set.<Integer>of(), weekdays)
                    .map(field -> field.isEmpty()
                            ? "*"
                            : field.stream().map(String::valueOf).collect(Collectors.joining(",")))
                    .collect(Collectors.joining(" "));
        }

        List<Instant> times(ZoneId zone, Instant after, Instant to) {
            List<Instant> times = new ArrayList<>();
            LocalDateTime highest = LocalDateTime.ofInstant(after, zone);
            for (Instant now = after.plusSeconds(60); !now.isAfter(to); now = now.plusSeconds(60)) {
                LocalDateTime clock = LocalDateTime.ofInstant(now, zone);
                boolean fires = hours.isEmpty() && matches(clock);
                // Every minute that the clock reaches or jumps over for the first time.
                while (highest.isBefore(clock)) {
                    highest = highest.plusMinutes(1);
                    fires |= matches(highest);
                }
                if (fires) {
                    times.add(now);
                }
            }
            return times;
        }

        private boolean matches(LocalDateTime time) {
            boolean onDay = days.contains(time.getDayOfMonth());
            boolean onWeekday = weekdays.contains(time.getDayOfWeek().getValue() % 7);
            return (minutes.isEmpty() || minutes.contains(time.getMinute()))
                    && (hours.isEmpty() || hours.contains(time.getHour()))
                    && (onDay || onWeekday || (days.isEmpty() && weekdays.isEmpty()));
        }
    }
}
