package dev.bobbin.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A JSON value that is kept as its bytes. A tree of it would take many times the memory, and an unknown amount. */
@JsonSerialize(using = JsonText.Writer.class)
@JsonDeserialize(using = JsonText.Reader.class)
public final class JsonText {
    private final byte[] utf8;

    private JsonText(byte[] utf8) {
        this.utf8 = utf8;
    }

    public static JsonText of(Object value) {
        return new JsonText(Json.write(value));
    }

    public int size() {
        return utf8.length;
    }

    public <T> T as(Class<T> type) {
        return Json.read(utf8, type);
    }

    public JsonNode tree() {
        return as(JsonNode.class);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JsonText text && Arrays.equals(utf8, text.utf8);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(utf8);
    }

    @Override
    public String toString() {
        return new String(utf8, UTF_8);
    }

    static final class Writer extends JsonSerializer<JsonText> {
        @Override
        public void serialize(JsonText text, JsonGenerator json, SerializerProvider provider) throws IOException {
            json.writeRawValue(text.toString());
        }
    }

    static final class Reader extends JsonDeserializer<JsonText> {
        @Override
        public JsonText deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            ByteArrayBuilder bytes = new ByteArrayBuilder();
            try (JsonGenerator copy = Json.MAPPER.createGenerator(bytes)) {
                copy.copyCurrentStructure(parser);
            }
            return new JsonText(bytes.toByteArray());
        }
    }
}
