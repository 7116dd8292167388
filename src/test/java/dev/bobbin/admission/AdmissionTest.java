package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Naming;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Defaults, and the rejection of requests that are malformed. */
class AdmissionTest extends AdmissionCase {
    @Test
    void defaultsAreFilledIn() {
        JobRequest request = accepted(utf8("{\"type\": \"PROBE\", \"layout\": \"Daily\"}"));

        assertThat(request)
                .extracting(
                        JobRequest::type,
                        JobRequest::engine,
                        JobRequest::queue,
                        JobRequest::maxAttempts,
                        JobRequest::timeout)
                .containsExactly("probe", EngineKind.LOCAL, "default", 3, Duration.ofHours(24));
        assertThat(request.spec().tree().get("layout").asText()).isEqualTo("DAILY");
    }

    @ParameterizedTest
    @ValueSource(strings = {"5.5", "3e10", "1e999"})
    void aNumberThatIsNoIntegerIsNeverRounded(String number) {
        assertThat(accepted(utf8("{\"type\": \"probe\", \"priority\": 5.0}")).priority())
                .isEqualTo(5);
        assertThat(rejection(utf8("{\"type\": \"probe\", \"priority\": " + number + "}"))
                        .message())
                .contains("priority");
    }

    @Test
    void aRejectionKeepsTheNameAndLabelsThatItCameWith() {
        Action action = admit(utf8(
                        "{\"type\": \"probe\", \"name\": \"nightly\", \"labels\": {\"team\": \"a\"}, \"nope\": 1}"))
                .action();

        assertThat(((Action.Reject) action).naming()).isEqualTo(new Naming("nightly", Map.of("team", "a")));
    }

    @Test
    void noRequestCanAbandonAJobByItsType() {
        assertThat(rejection(utf8("{\"type\": \"abandon\", \"jobId\": \"a\"}")).message())
                .contains("Unknown type");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                    | is empty
            count the words                                       | not valid JSON at line 1
            [{"type": "probe"}]                                   | is a JSON array
            null                                                  | is a JSON null
            {"type": "probe"} {"type": "probe"}                   | each request on its own
            {"type": "probe",}                                    | trailing commas
            {“type”: “probe”}                                     | plain double quotes
            {"type": "probe", "inputPaths": ["C:\\logs"]}         | each backslash doubled
            {"type": "probe", "top": 1, "top": 2}                 | Duplicate field 'top'
            {}                                                    | needs a 'type': one of probe, pipeline, template
            {"type": "porbe"}                                     | Did you mean 'probe'?
            {"type": "probe", "input_paths": []}                  | Did you mean 'inputPaths'?
            {"type": "probe", "input": []}                        | Did you mean 'inputPaths'?
            {"type": "probe", "requestID": "a"}                   | Did you mean 'requestId'?
            {"type": "cancel", "jobId": "a", "force": true}       | Unknown field 'force'
            {"type": "cancel"}                                    | needs 'jobId'
            {"type": "probe", "requestId": "a b"}                 | 'requestId': 'a b' is not a valid id
            {"type": "probe", "after": ["../x"]}                  | 'after': '../x' is not a valid id
            {"type": "probe", "top": 1.5}                         | 'top' must be a whole number
            {"type": "probe", "top": 99999999999}                 | 'top' must be a whole number
            {"type": "probe", "layout": "weekly"}                 | one of exact, daily
            {"type": "probe", "engine": "spark"}                  | one of yarn, local
            {"type": "probe", "engine": "yarn"}                   | has no cluster
            {"type": "probe", "inputPaths": [null]}               | Each value in 'inputPaths'
            {"type": "probe", "inputPaths": [["a"]]}              | Each value in 'inputPaths'
            {"type": "probe", "labels": {"a": null}}              | 'labels'
            {"type": "probe", "labels": ["a"]}                    | an object of names and values
            {"type": "probe", "timeout": 90}                      | a duration such as
            {"type": "probe", "timeout": "soon"}                  | a duration such as
            {"type": "probe", "timeout": "0s"}                    | from 1 second
            {"type": "probe", "maxAttempts": 0}                   | from 1 to 10
            {"type": "probe", "queue": "${env.HOME}"}             | 'queue' must be
            {"type": "probe", "conf": {"fs.defaultFS": "x"}}      | bobbin.conf.allowed
            {"type": "probe", "conf": {"mapreduce.job.reduces": "${env.HOME}"}} | Hadoop would expand
            """)
    void aBadRequestIsRejectedWithItsCause(String request, String cause) {
        assertThat(rejection(utf8(request)).message()).contains(cause).doesNotContain("`", "Source:");
    }

    @Test
    void aNullRecordAndLegacyBytesAreRejected() {
        assertThat(rejection(null).message()).contains("no value");
        assertThat(rejection(CLEAN.getBytes(java.nio.charset.Charset.forName("GBK")))
                        .message())
                .contains("UTF-8");
    }

    @Test
    void depthAndSizeAreLimited() {
        assertThat(rejection(utf8("{\"labels\":" + "[".repeat(10_000))).message())
                .contains("nested more than 8");
        String fits = CLEAN + " ".repeat(Admission.MAX_REQUEST_BYTES - utf8(CLEAN).length);
        assertThat(accepted(utf8(fits)).type()).isEqualTo("probe");
        assertThat(rejection(utf8(fits + " ")).code()).isEqualTo(ErrorCode.REQUEST_TOO_LARGE);
    }

    @Test
    void aRejectionEchoesTheRequestIdAndAKnownType() {
        assertThat(admit(utf8("{\"type\": \"probe\", \"requestId\": \"a\", \"x\": 1}")))
                .extracting(Command::requestId, Command::type)
                .containsExactly("a", "probe");
    }

    @Test
    void damagedRequestsNeverBreakAdmissionOrTheCommandFormat() {
        Random random = new Random(1);
        String[] values = {
            "null",
            "true",
            "1e400",
            "-1",
            "\"\"",
            "\" \"",
            "[]",
            "{}",
            "[1]",
            "{\"a\":{}}",
            "\"\\ud800\"",
            "\"9999999999999999d\"",
            "12345678901234567890"
        };
        String[] fields = {
            "requestId",
            "name",
            "engine",
            "queue",
            "priority",
            "labels",
            "conf",
            "timeout",
            "maxAttempts",
            "after",
            "inputPaths",
            "top",
            "layout"
        };
        for (int i = 0; i < 4_000; i++) {
            byte[] bytes = utf8("{\"type\":\"probe\",\"" + fields[random.nextInt(fields.length)] + "\":"
                    + values[random.nextInt(values.length)] + "}");
            if (random.nextBoolean()) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
            }

            Command command = admit(bytes);

            assertThat(command.raw().value()).isEqualTo(bytes);
            if (command.action() instanceof Action.Reject reject) {
                assertThat(reject.error().code())
                        .as("%s: %s", new String(bytes, UTF_8), reject)
                        .isNotEqualTo(ErrorCode.INTERNAL_ERROR);
            } else {
                assertThat(JobId.isValid(command.newJobId().value())).isTrue();
            }
        }
    }
}
