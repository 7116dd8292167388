package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrappersTest {
    private static final String REQUEST = "{\"type\": \"wordcount\", \"inputPaths\": [\"/数据\"]}";
    private static final String SECRET = "hunter2";
    private static final List<String> LEAKS = List.of(
            "{\"outputPath\": \"sftp://acme:hunter2@host/in\"}",
            "{\"password\": \"hunter2\"}",
            "{\"conf\": {\"fs.s3a.secret.key\": \"hunter2\"}}");

    @Test
    void anySchemaIdIsSkipped() {
        Random random = new Random(1);
        IntStream.concat(IntStream.range(0, 70_000), random.ints(2_000))
                .forEach(id -> assertThat(read(framed(id, utf8("{\"a\":1}"))).has("a"))
                        .as("id %d", id)
                        .isTrue());
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16BE", "UTF-16LE", "UTF-32BE", "UTF-32LE"})
    void wideTextIsNotTakenForAFrame(String charset) {
        for (String start : List.of("", " ", "\r\n", "\uFEFF")) {
            assertThat(read((start + REQUEST).getBytes(Charset.forName(charset))))
                    .isEqualTo(read(utf8(REQUEST)));
        }
    }

    @Test
    void whatCannotBeUnwrappedIsRefusedWithTheRemedy() {
        assertThatThrownBy(() -> read(framed(7, new byte[] {18, 'w', 'o', 'r', 'd'})))
                .hasMessageContainingAll("schema id 7", "Avro");
        assertThatThrownBy(() -> read(framed(7, new byte[] {0, 10, 9, 'w'}))).hasMessageContaining("Protobuf");
        assertThatThrownBy(() -> read(event("e", "data", REQUEST))).hasMessageContaining("not as a string");
        assertThatThrownBy(() -> read(event("e", "data_base64", "{}"))).hasMessageContaining("not Base64");
    }

    @Test
    void anEventsIdStandsInOnlyForAMissingRequestId() {
        assertThat(idOf(event("e-1", "data", Map.of()))).isEqualTo("e-1");
        assertThat(idOf(event("e-1", "data", Map.of("requestId", "own")))).isEqualTo("own");
        assertThat(idOf(event("urn:a/1", "data", Map.of())))
                .matches(JobId::isName)
                .isEqualTo(idOf(event("urn:a/1", "data_base64", framed(1, utf8("{}")))))
                .isNotEqualTo(idOf(event("urn:a/2", "data", Map.of())));
    }

    @Test
    void aCancelIsSeenInEveryFormBehindAFullBacklog() {
        assertThat(forms("{\"type\": \"cancel\"}"))
                .allMatch(value -> Glance.at(raw(value)).makesRoom());
    }

    @Test
    void aPasswordIsRefusedAndMaskedInEveryForm() {
        for (String leak : LEAKS) {
            for (byte[] value : forms(leak)) {
                Envelope sealed = seal(value);

                assertThat(sealed.refusal()).isNotNull();
                assertThat(Wrappers.requestIn(sealed.raw()).toString())
                        .contains("***")
                        .doesNotContain(SECRET);
            }
            assertThat(new String(seal(event("e", "data", leak)).raw().value(), UTF_8))
                    .doesNotContain(SECRET);
        }
        assertThat(forms(REQUEST))
                .allSatisfy(value -> assertThat(seal(value).raw().value()).isEqualTo(value));
    }

    @Test
    void base64ThatIsCutOffAfterThePasswordIsMaskedToo() {
        String start = "{\"data_base64\": \"";
        String encoded = Base64.getEncoder().encodeToString(utf8(LEAKS.get(0)));
        for (int cut = 1; cut < 8; cut++) {
            byte[] masked = seal(utf8(start + encoded.substring(0, encoded.length() - cut)))
                    .raw()
                    .value();

            assertThat(new String(
                            Base64.getDecoder().decode(new String(masked, UTF_8).substring(start.length())), UTF_8))
                    .contains("sftp://***@");
        }
    }

    private static List<byte[]> forms(String request) {
        byte[] structured = event("e", "data", Json.read(utf8(request), JsonNode.class));
        byte[] base64 = event("e", "data_base64", utf8(request));
        return List.of(
                framed(0x225c, utf8(request)),
                structured,
                framed(1, structured),
                base64,
                new String(base64, UTF_8).getBytes(StandardCharsets.UTF_16),
                utf8(new String(base64, UTF_8).replace("=", "\\u003d").replace("J", "\\u004a")),
                event("e", "data_base64", framed(1, utf8(request))),
                event("e", "data_base64", request.getBytes(StandardCharsets.UTF_16LE)));
    }

    /** Jackson writes an array of bytes as Base64. */
    private static byte[] event(String id, String field, Object data) {
        return Json.write(Map.of("specversion", "1.0", "id", id, "type", "com.example", field, data));
    }

    private static byte[] framed(int schemaId, byte[] payload) {
        return Bytes.concat(new byte[1], Ints.toByteArray(schemaId), payload);
    }

    private static Envelope seal(byte[] value) {
        return Envelopes.seal("default", new Origin.Rest("call"), raw(value), Map.of());
    }

    private static String idOf(byte[] value) {
        return read(value).get("requestId").asText();
    }

    private static JsonNode read(byte[] value) {
        return Wrappers.requestIn(raw(value));
    }

    private static RawRequest raw(byte[] value) {
        return RawRequest.capped(null, value, List.of());
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }
}
