package dev.bobbin.jobtype.ingest;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Objects;
import java.util.OptionalLong;

/** What is known of the clock that dates a server's files. A {@code time} is a file's, as the server gives it. */
sealed interface ServerClock {
    /** The best guess at when that was. */
    Instant instantOf(long time);

    /** The file has certainly been unchanged for so many milliseconds. It can be negative. */
    long leastAge(long time);

    /** The operator vouches that the clock is right, and says in which zone it is shown. */
    record Trusted(ZoneId zone, Instant now) implements ServerClock {
        @Override
        public Instant instantOf(long time) {
            return LocalDateTime.ofInstant(Instant.ofEpochMilli(time), ZoneOffset.UTC)
                    .atZone(zone)
                    .withLaterOffsetAtOverlap()
                    .toInstant();
        }

        @Override
        public long leastAge(long time) {
            return now.toEpochMilli() - instantOf(time).toEpochMilli();
        }
    }

    /**
     * The server has just dated something that Bobbin made.
     *
     * @param lead by how much its times are ahead of the service's clock
     */
    record Measured(long reading, long lead) implements ServerClock {
        private static final long ZONE_STEP = Duration.ofMinutes(15).toMillis();
        // A listing may drop the seconds.
        private static final long TOLERANCE = Duration.ofSeconds(65).toMillis();

        static Measured of(long reading, Instant now, Duration minAge) {
            long lead = reading - now.toEpochMilli();
            long zone = Math.round(lead / (double) ZONE_STEP) * ZONE_STEP;
            return Math.abs(lead - zone) > TOLERANCE
                    ? new Measured(reading, lead)
                    : new Measured(reading - leapSince(now.minus(minAge), now, zone), zone);
        }

        /** Where summer time has just begun, a file of a minute ago looks an hour old. */
        private static long leapSince(Instant start, Instant now, long offset) {
            return offset == 0
                    ? 0
                    : ZoneId.getAvailableZoneIds().stream()
                            .map(zone -> ZoneId.of(zone).getRules().nextTransition(start))
                            .filter(Objects::nonNull)
                            .filter(leap -> leap.isGap() && !leap.getInstant().isAfter(now))
                            .filter(leap -> leap.getOffsetAfter().getTotalSeconds() * 1_000L == offset)
                            .map(ZoneOffsetTransition::getDuration)
                            .mapToLong(Duration::toMillis)
                            .max()
                            .orElse(0);
        }

        @Override
        public Instant instantOf(long time) {
            return Instant.ofEpochMilli(time - lead);
        }

        @Override
        public long leastAge(long time) {
            return reading - time;
        }
    }

    /**
     * The server would not show its clock.
     *
     * @param folderTime the source folder's last change, which the clock must have reached
     */
    record Unknown(OptionalLong folderTime, Instant now) implements ServerClock {
        @Override
        public Instant instantOf(long time) {
            return Instant.ofEpochMilli(time);
        }

        /** An uploader can date a folder in the future, so the service's clock must agree. */
        @Override
        public long leastAge(long time) {
            return folderTime.isPresent() ? Math.min(folderTime.getAsLong(), now.toEpochMilli()) - time : 0;
        }
    }
}
