package dev.bobbin.model.request;

import org.jspecify.annotations.Nullable;

/**
 * Where a request's sender wants its answer, besides the results topic.
 *
 * @param partition null for any
 */
public record ReplyAddress(String topic, @Nullable Integer partition) {}
