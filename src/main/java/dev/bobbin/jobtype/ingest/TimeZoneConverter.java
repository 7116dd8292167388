package dev.bobbin.jobtype.ingest;

import java.time.DateTimeException;
import java.time.ZoneId;
import org.eclipse.microprofile.config.spi.Converter;
import org.jspecify.annotations.Nullable;

/** An optional setting that is left out arrives as empty text, which Quarkus's own converter rejects. */
public final class TimeZoneConverter implements Converter<ZoneId> {
    @Override
    public @Nullable ZoneId convert(String value) {
        try {
            return value.isBlank() ? null : ZoneId.of(value.strip());
        } catch (DateTimeException e) {
            // The kind of exception that Quarkus reports with the setting's name.
            throw new IllegalArgumentException(
                    "it is not a time zone. Write one such as Europe/London, UTC or +08:00.", e);
        }
    }
}
