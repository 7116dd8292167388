package dev.bobbin.model.state;

import org.jspecify.annotations.Nullable;

/**
 * What YARN says of an attempt's applications once they are over.
 *
 * @param trackingUrl the page of the one that failed, or else of the attempt's own; absent if YARN has forgotten them
 */
public record Account(Usage usage, @Nullable String trackingUrl) {}
