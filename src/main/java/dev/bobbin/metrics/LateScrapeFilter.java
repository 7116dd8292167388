package dev.bobbin.metrics;

import io.quarkus.arc.Arc;
import io.quarkus.logging.LoggingFilter;
import io.quarkus.vertx.http.runtime.QuarkusErrorHandler;
import java.util.logging.Filter;
import java.util.logging.LogRecord;

/**
 * Keeps a clean stop free of errors. Quarkus destroys its beans before it closes its ports, and logs a stack trace for
 * a scrape that arrives in between.
 */
@LoggingFilter(name = "late-scrape")
public final class LateScrapeFilter implements Filter {

    @Override
    public boolean isLoggable(LogRecord record) {
        return !QuarkusErrorHandler.class.getName().equals(record.getLoggerName()) || Arc.container() != null;
    }
}
