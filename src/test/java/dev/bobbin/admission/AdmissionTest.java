package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Naming;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.testing.TestHadoop;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdmissionTest {
    private static final String CLEAN =
            "{\"type\": \"probe\", \"requestId\": \"a\", \"inputPaths\": [\"/数据\"], \"timeout\": \"90s\"}";

    private final Hadoop hadoop = TestHadoop.local(Path.of("target", "unused").toAbsolutePath());
    private final Admission admission = new Admission(
            new JobTypes(List.of(new ProbeType())),
            () -> Optional.of(Set.of("mapreduce.job.reduces")),
            hadoop,
            TestHadoop.tenants(hadoop, Map.of("bobbin.tenants.red.queues", "etl,adhoc")),
            () -> ZoneOffset.UTC,
            topic -> true);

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

    static Stream<byte[]> savedForms() {
        return Stream.of(
                utf8("\uFEFF" + CLEAN),
                utf8(CLEAN.replace(", ", ",\r\n\t") + "\r\n"),
                ("\uFEFF" + CLEAN).getBytes(StandardCharsets.UTF_16LE),
                CLEAN.getBytes(StandardCharsets.UTF_16),
                utf8(
                        "{\"timeout\": \"PT1M30S\", \"name\": null, \"inputPaths\": \"/\\u6570\\u636e\", \"requestId\": \"a\", \"type\": \"Probe\"}"));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void aRequestIsTheSameHoweverItWasSaved(byte[] saved) {
        assertThat(repeatsClean(saved)).isTrue();
    }

    @Test
    void aDefaultThatIsSpelledOutChangesNothing() {
        assertThat(repeatsClean(utf8(CLEAN.replace("}", ", \"priority\": 0, \"maxAttempts\": 3.0}"))))
                .isTrue();
    }

    @Test
    void anyDifferenceInMeaningMakesAnotherRequest() {
        assertThat(Stream.of(
                        CLEAN.replace("90s", "91s"),
                        CLEAN.replace("数据", "数"),
                        CLEAN.replace("}", ", \"priority\": 1}")))
                .noneMatch(text -> repeatsClean(utf8(text)));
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3a://KEY:hush/hush@bucket/a",
                "hdfs://me:hush@nn:8020/a",
                "-Durl=jdbc:postgresql://me:1hush@db/a",
                "ftp:\\/\\/:hush@host"
            })
    void aPasswordInAUriIsRefusedAndGoesNoFurther(String uri) {
        Command command = admit(utf8("{\"type\": \"probe\", \"labels\": {\"source\": \"" + uri + "\"}}"));
        assertThat(((Action.Reject) command.action()).error().message())
                .contains("password")
                .doesNotContain("hush");
        assertThat(new String(command.raw().value(), UTF_8)).contains("/***@").doesNotContain("hush");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"type\": \"probe\", \"requestId\": \"ftp://me:hush@host\"}",
                "{\"type\": \"ftp://me:hush@host\"}",
                "{\"type\": \"probe\", \"ftp://me:hush@host\": 1}",
                "{\"type\": \"probe\", \"labels\": {\"ftp://me:hush@host\": \"a\"}}",
                "{\"ftp://me:hush@host\": 1, \"ftp://me:hush@host\": 2}",
                "{\"type\": \"probe\", \"conf\": {\"fs.s3a.secret.key\": \"hush\"}}"
            })
    void noRejectionQuotesAPassword(String request) {
        Command command = admit(utf8(request));

        assertThat(command.action()).isInstanceOf(Action.Reject.class);
        assertThat(command.action()
                        + command.requestId()
                        + new String(command.raw().value(), UTF_8))
                .doesNotContain("hush");
    }

    @Test
    void aPasswordInTheAddressOfACancelIsNotQuoted() {
        Command command = admission.admit(Envelopes.seal(
                JobId.DEFAULT_TENANT,
                new Origin.Rest("call"),
                RawRequest.capped(null, utf8("{}"), List.of()),
                Map.of("type", "cancel", "jobId", "ftp://me:hush@host")));

        assertThat(command.action().toString()).contains("password").doesNotContain("hush");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"hdfs://nn:8020/mail/a@b.txt", "hdfs://[::1]:8020/a@b", "abfs://logs@account/a", "file:///a:b@c"
            })
    void anAtSignElsewhereIsNoPassword(String uri) {
        assertThat(accepted(utf8("{\"type\": \"probe\", \"inputPaths\": \"" + uri + "\"}"))
                        .spec()
                        .toString())
                .contains(uri);
    }

    @Test
    void aTenantsIdsAndQueuesAreItsOwn() {
        Command command =
                admit("red", utf8("{\"type\": \"probe\", \"requestId\": \"a\", \"after\": [\"b\", \"red~b\"]}"));
        JobRequest request = ((Action.Submit) command.action()).request();
        assertThat(command.newJobId()).hasToString("red~a");
        assertThat(request.after()).containsExactly(new JobId("red~b"));
        assertThat(request.queue()).isEqualTo("etl");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        red     | {"type": "probe", "after": "blue~a"}      | FORBIDDEN
        default | {"type": "probe", "after": "red~a"}       | FORBIDDEN
        red     | {"type": "cancel", "jobId": "blue~a"}     | FORBIDDEN
        default | {"type": "rerun", "jobId": "red~a"}       | FORBIDDEN
        red     | {"type": "probe", "queue": "default"}     | FORBIDDEN
        red     | {"type": "cancel", "jobId": "default~a"}  | INVALID_REQUEST
        default | {"type": "probe", "requestId": "red~a"}   | INVALID_REQUEST
        default | {"type": "probe", "tenant": "red"}        | INVALID_REQUEST
        """)
    void noFieldReachesAnotherTenant(String tenant, String request, ErrorCode code) {
        Command command = admit(tenant, utf8(request));
        assertThat(((Action.Reject) command.action()).error().code()).isEqualTo(code);
        assertThat(command.rejectionId().tenant()).isEqualTo(tenant);
    }

    private Command admit(byte[] bytes) {
        return admit(JobId.DEFAULT_TENANT, bytes);
    }

    private Command admit(String tenant, byte[] bytes) {
        return admission.admit(
                Envelopes.seal(tenant, new Origin.Rest("call"), RawRequest.capped(null, bytes, List.of()), Map.of()));
    }

    private boolean repeatsClean(byte[] again) {
        return admission.isRepeat(
                JobId.DEFAULT_TENANT,
                accepted(utf8(CLEAN)).asSent(),
                accepted(again).asSent());
    }

    private JobRequest accepted(byte[] bytes) {
        Action action = admit(bytes).action();
        assertThat(action).isInstanceOf(Action.Submit.class);
        return ((Action.Submit) action).request();
    }

    private JobError rejection(byte[] bytes) {
        Action action = admit(bytes).action();
        assertThat(action).isInstanceOf(Action.Reject.class);
        return ((Action.Reject) action).error();
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }

    enum Layout {
        EXACT,
        DAILY
    }

    record Probe(List<String> inputPaths, Integer top, Layout layout) {}

    /** A job type that can be admitted, and no more. */
    private static final class ProbeType implements JobType<Probe> {
        @Override
        public String name() {
            return "probe";
        }

        @Override
        public Class<Probe> specClass() {
            return Probe.class;
        }

        @Override
        public Probe admit(Probe spec, Tenant tenant) {
            return spec;
        }

        @Override
        public Plan plan(Probe spec, AttemptContext attempt) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Conclusion conclude(Probe spec, AttemptContext attempt, Conclusion run) {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<String> publish(Probe spec, AttemptContext attempt, Outcome outcome) {
            throw new UnsupportedOperationException();
        }
    }
}
