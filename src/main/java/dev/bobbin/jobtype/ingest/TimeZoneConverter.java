package dev.bobbin.jobtype.ingest;

import java.time.ZoneId;
import org.eclipse.microprofile.config.spi.Converter;
import org.jspecify.annotations.Nullable;

/** An optional setting that is left out arrives as empty text, which Quarkus's own converter rejects. */
public final class TimeZoneConverter implements Converter<ZoneId> {
    @Override
    public @Nullable ZoneId convert(String value) {
        return value.isBlank() ? null : ZoneId.of(value.strip());
    }
}
