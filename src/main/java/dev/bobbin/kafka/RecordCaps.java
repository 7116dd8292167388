package dev.bobbin.kafka;

import dev.bobbin.model.request.RawRequest;

/**
 * How many bytes of a compressed record a reader has a use for. A larger part reaches the reader one byte over its cap,
 * so that the reader can still tell that it is too large.
 */
public record RecordCaps(int key, int value, int headers) {
    /** No less than a dead letter keeps. */
    public static final RecordCaps REQUESTS = new RecordCaps(64 * 1024, RawRequest.MAX_VALUE_BYTES, 64 * 1024);

    /** Cuts nothing that Bobbin's own producers can write. */
    static final RecordCaps OWN_TOPICS =
            new RecordCaps(Topics.MAX_RECORD_BYTES, Topics.MAX_RECORD_BYTES, Topics.MAX_RECORD_BYTES);
}
