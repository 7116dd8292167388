package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.RawRequest;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;

/** Takes a request out of what producers wrap it in: Schema Registry framing, a CloudEvent, or both. */
public final class Wrappers {
    /** The id of a CloudEvent in binary mode, as Kafka's binding names it. */
    public static final String EVENT_ID_HEADER = "ce_id";

    /** Every CloudEvent in structured mode has this field, and no request does. */
    static final String EVENT_MARK = "specversion";

    static final String BASE64_DATA = "data_base64";

    /** A zero, and the schema's id. */
    private static final int FRAME_BYTES = 5;

    private Wrappers() {}

    static ObjectNode requestIn(RawRequest raw) {
        byte[] value = raw.value();
        ObjectNode json = RequestJson.parse(value == null ? null : unframed(value));
        if (json.has(EVENT_MARK)) {
            JsonNode id = json.path("id");
            return identified(dataOf(json), id.isNull() ? "" : id.asText());
        }
        return identified(
                json,
                raw.header(EVENT_ID_HEADER).map(id -> new String(id, UTF_8)).orElse(""));
    }

    /** Big-endian UTF-16 and UTF-32 start with a zero too, but then have one at both of the other places. */
    private static byte[] unframed(byte[] value) {
        if (value.length < FRAME_BYTES + 2 || value[0] != 0 || (value[4] == 0 && value[6] == 0)) {
            return value;
        }
        byte[] payload = Arrays.copyOfRange(value, FRAME_BYTES, value.length);
        if (Bytes.contains(payload, (byte) 0)
                || !new String(payload, UTF_8).stripLeading().startsWith("{")) {
            throw JobException.invalid("The record starts with Schema Registry framing (schema id "
                    + ByteBuffer.wrap(value).getInt(1) + "), but no JSON object in UTF-8 follows. Bobbin reads neither"
                    + " Avro nor Protobuf: use the JSON Schema serializer, or send plain JSON.");
        }
        return payload;
    }

    private static ObjectNode dataOf(ObjectNode event) {
        if (event.get("data") instanceof ObjectNode request) {
            return request;
        }
        if (!event.path(BASE64_DATA).isTextual()) {
            throw JobException.invalid("The CloudEvent's 'data' is not a JSON object. Put the request there, as an"
                    + " object and not as a string, and set 'datacontenttype' to application/json.");
        }
        byte[] data;
        try {
            data = Base64.getDecoder().decode(event.get(BASE64_DATA).asText());
        } catch (IllegalArgumentException e) {
            throw JobException.invalid("The CloudEvent's 'data_base64' is not Base64 on one line. Put the request in"
                    + " 'data' instead, as a JSON object.");
        }
        return RequestJson.parse(unframed(data));
    }

    /** An event's id can be any text. One that cannot name a job is hashed, so a repeat is still known. */
    private static ObjectNode identified(ObjectNode request, String eventId) {
        if (!eventId.isEmpty() && !request.hasNonNull("requestId")) {
            request.put(
                    "requestId",
                    JobId.isName(eventId)
                            ? eventId
                            : JobId.generated("ce", eventId).value());
        }
        return request;
    }
}
