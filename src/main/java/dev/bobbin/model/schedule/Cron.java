package dev.bobbin.model.schedule;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.scheduling.support.CronExpression;

/** The times that a cron expression means in a time zone. Spring matches local times, and this applies the zone's rules. */
public final class Cron {
    private static final int MAX_LENGTH = 500;
    private static final String FORM = "Write minute, hour, day of month, month and day of week, as in '30 2 * * *'."
            + " A sixth field for seconds goes first. @hourly, @daily, @weekly, @monthly and @yearly work too.";
    private static final List<Integer> STEP_LIMITS = List.of(60, 60, 24, 31);
    private static final Instant SAMPLE_START = Instant.parse("2025-05-01T00:00:00Z");
    private static final Duration SAMPLE = Duration.ofDays(35);
    private static final Cache<List<Object>, Cron> PARSED =
            CacheBuilder.newBuilder().maximumSize(10_000).build();

    /** A local time is one of this cron's if it matches any of them. */
    private final List<CronExpression> expressions;

    private final boolean everyHour;
    private final ZoneRules rules;
    private final Supplier<Long> timesInASample = Suppliers.memoize(
            () -> between(SAMPLE_START, SAMPLE_START.plus(SAMPLE).minusSeconds(1))
                    .limit(SAMPLE.toHours() + 2)
                    .count());

    private Cron(List<CronExpression> expressions, boolean everyHour, ZoneId zone) {
        this.expressions = expressions;
        this.everyHour = everyHour;
        this.rules = zone.getRules();
    }

    /** Refuses a text that is no cron with a {@link JobException}. */
    public static Cron of(String text, ZoneId zone) {
        return PARSED.asMap().computeIfAbsent(List.of(text, zone), unused -> parse(text, zone));
    }

    private static Cron parse(String text, ZoneId zone) {
        List<String> fields =
                Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(text);
        try {
            if (!CharMatcher.ascii()
                    .or(CharMatcher.whitespace())
                    .and(CharMatcher.noneOf("\"'"))
                    .matchesAllOf(text)) {
                throw new IllegalArgumentException("it holds a quotation mark, or a character that is not ASCII");
            }
            if (text.length() > MAX_LENGTH) {
                throw new IllegalArgumentException("it is longer than " + MAX_LENGTH + " characters");
            }
            if (fields.size() == 1 && fields.get(0).startsWith("@")) {
                if (!fields.get(0).matches("(?i)@(hourly|daily|midnight|weekly|monthly|yearly|annually)")) {
                    throw new IllegalArgumentException("there is no such shorthand");
                }
                return new Cron(
                        List.of(CronExpression.parse(fields.get(0))),
                        fields.get(0).equalsIgnoreCase("@hourly"),
                        zone);
            }
            if (fields.size() != 5 && fields.size() != 6) {
                throw new IllegalArgumentException("it has " + fields.size() + " fields");
            }
            return new Cron(expressionsOf(fields), fields.get(fields.size() - 4).equals("*"), zone);
        } catch (IllegalArgumentException e) {
            String cause = String.valueOf(e.getMessage())
                    .replaceFirst("(?s) in cron expression .*", "")
                    // The library names a value that is out of range twice.
                    .replaceFirst(": (\\d+) '\\1'$", ": $1");
            throw JobException.invalid("The cron " + Texts.quote(text) + " is not valid: " + cause + ". " + FORM);
        }
    }

    private static List<CronExpression> expressionsOf(List<String> written) {
        List<String> fields = written.size() == 6
                ? written
                : Stream.concat(Stream.of("0"), written.stream()).toList();
        String clock = String.join(" ", fields.subList(0, 3));
        String day = fields.get(3);
        String month = fields.get(4);
        String weekday = fields.get(5);
        if (day.equals("?") && weekday.replaceAll("[#/]\\d+", "").matches(".*\\d.*")) {
            throw new IllegalArgumentException(
                    "Quartz and cron number the days of the week differently. Write their names, as in MON-FRI");
        }
        for (int field = 0; field < STEP_LIMITS.size(); field++) {
            Integer step = Ints.tryParse(fields.get(field).replaceFirst("^[^/]*/?", ""));
            if (step != null && step > STEP_LIMITS.get(field)) {
                throw new IllegalArgumentException("a step starts again with each minute, hour, day or month, so /"
                        + step + " cannot mean what it says");
            }
        }
        if (isOpen(day) || isOpen(weekday)) {
            // Spring would count such steps from Monday, and cron counts them from Sunday.
            return List.of(CronExpression.parse(String.join(" ", clock, day, month, weekday.replace("*/", "0-6/"))));
        }
        if (written.size() == 6) {
            throw new IllegalArgumentException("schedulers disagree on six fields that name both a day of the month and"
                    + " a day of the week. For either day, use five fields; for the first Monday, use MON#1");
        }
        return List.of(
                CronExpression.parse(String.join(" ", clock, day, month, "*")),
                CronExpression.parse(String.join(" ", clock, "*", month, weekday)));
    }

    private static boolean isOpen(String field) {
        return field.startsWith("*") || field.equals("?");
    }

    /**
     * The first time after an instant. A time that the clocks jump over fires when the jump ends. A time that they pass
     * twice fires the first time, or both times if the hour field is {@code *}.
     */
    public Optional<Instant> after(Instant instant) {
        Instant periodStart = instant.truncatedTo(ChronoUnit.SECONDS);
        ZoneOffset offset = rules.getOffset(periodStart);
        LocalDateTime passed = LocalDateTime.ofInstant(periodStart, offset);
        ZoneOffsetTransition last = rules.previousTransition(periodStart.plusNanos(1));
        if (last != null && passedAt(last).isAfter(passed)) {
            passed = passedAt(last);
        }
        for (Optional<LocalDateTime> match = matchAfter(passed); ; ) {
            ZoneOffsetTransition change = rules.nextTransition(periodStart);
            if (match.isEmpty() || change == null || match.get().isBefore(change.getDateTimeBefore())) {
                return match.isEmpty()
                        ? Optional.empty()
                        : Optional.of(match.get().toInstant(offset));
            }
            if (change.isGap() && match.get().isBefore(change.getDateTimeAfter())) {
                return Optional.of(change.getInstant());
            }
            periodStart = change.getInstant();
            offset = change.getOffsetAfter();
            match = matchAfter(passedAt(change));
        }
    }

    /** The last local time that can no longer fire once the clocks have changed. */
    private LocalDateTime passedAt(ZoneOffsetTransition change) {
        return (change.isOverlap() && !everyHour ? change.getDateTimeBefore() : change.getDateTimeAfter())
                .minusSeconds(1);
    }

    private Optional<LocalDateTime> matchAfter(LocalDateTime time) {
        return expressions.stream()
                .flatMap(expression -> Stream.ofNullable(expression.next(time)))
                .min(Comparator.naturalOrder());
    }

    /** False if either fires more often than hourly. */
    boolean isNoMoreFrequentThan(Cron other) {
        return timesInASample.get() <= other.timesInASample.get() && other.timesInASample.get() <= SAMPLE.toHours() + 1;
    }

    public boolean includes(Instant time) {
        return after(time.minusSeconds(1)).equals(Optional.of(time));
    }

    /** The last time up to {@code limit}, given one that is no later. It takes about 30 steps however many lie between. */
    public Instant lastUpTo(Instant limit, Instant known) {
        Instant found = known;
        for (long ceiling = limit.getEpochSecond(); found.getEpochSecond() < ceiling; ) {
            long middle = (found.getEpochSecond() + ceiling) / 2;
            Optional<Instant> later = after(Instant.ofEpochSecond(middle)).filter(time -> !time.isAfter(limit));
            if (later.isPresent()) {
                found = later.get();
            } else {
                ceiling = middle;
            }
        }
        return found;
    }

    /** Both ends are included. */
    public Stream<Instant> between(Instant from, Instant to) {
        return Stream.iterate(after(from.minusNanos(1)), Optional::isPresent, time -> time.flatMap(this::after))
                .map(Optional::orElseThrow)
                .takeWhile(time -> !time.isAfter(to));
    }
}
