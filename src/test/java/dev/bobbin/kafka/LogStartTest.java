package dev.bobbin.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogStartTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            untouched,                        0, 100, 0, 100, true
            trimmed,                          0, 100, 7, 50,  true
            trimmed to nothing,               0, 100, 7, -1,  true
            empty and then written,           7, -1,  7, 100, true
            made again and empty,             0, 100, 0, -1,  false
            made again with older records,    0, 100, 0, 99,  false
            trimmed and then made again,      7, 100, 0, 100, false
            """)
    void tellsALogFromItsSuccessor(String what, long offset, long time, long offsetNow, long timeNow, boolean same) {
        assertThat(new LogStart("t", 0, offset, time).isSameLogAs(new LogStart("t", 0, offsetNow, timeNow)))
                .isEqualTo(same);
    }

    @Test
    void itsIdIsReadBackAndABrokersIdIsNot() {
        LogStart start = new LogStart("a.b-c_1", 2, 3, -1);

        assertThat(LogStart.parse(start.id())).contains(start);
        assertThat(LogStart.parse(TopicIds.NONE)).isEmpty();
    }
}
