package dev.bobbin.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.JobId;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which two requests count as the same one. */
class RepeatAdmissionTest extends AdmissionCase {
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

    private boolean repeatsClean(byte[] again) {
        return admission.isRepeat(
                JobId.DEFAULT_TENANT,
                accepted(utf8(CLEAN)).asSent(),
                accepted(again).asSent());
    }
}
