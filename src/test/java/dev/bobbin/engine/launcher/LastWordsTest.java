package dev.bobbin.engine.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LastWordsTest {
    private static final String JAVA = """
            log4j:WARN No appenders could be found for logger (org.apache.hadoop.ipc.Server).
            java.lang.RuntimeException: PipeMapRed.waitOutputThreads(): subprocess failed with code 1
            \tat org.apache.hadoop.streaming.PipeMapRed.waitOutputThreads(PipeMapRed.java:326)
            """;

    @Test
    void theLastOfChainedExceptionsCountsWithItsInnermostFrame() {
        assertThat(LastWords.pythonError("""
                        Traceback (most recent call last):
                          File "/data/1/container_01/mapper.py", line 3, in <module>
                            row["price"]
                        KeyError: 'price'

                        During handling of the above exception, another exception occurred:

                        Traceback (most recent call last):
                          File "/data/1/container_01/mapper.py", line 5, in <module>
                          File "/usr/lib/python3/checks.py", line 9, in refuse
                            raise BadRow(row)
                        checks.BadRow: 价格
                        """ + JAVA)).hasValue("checks.BadRow: 价格 (checks.py, line 9)");
    }

    @Test
    void aSyntaxErrorHasNoTraceback() {
        assertThat(LastWords.pythonError(
                        "  File \"m.py\", line 1\n    print \"a\"\n    ^\nSyntaxError: Missing parentheses\n"))
                .hasValue("SyntaxError: Missing parentheses (m.py, line 1)");
    }

    @Test
    void anyOtherProgramsLastLineIsToldFromTheJvms() {
        String stderr = "reading\nawk: division by zero\nreporter:counter:a,b,1\n" + JAVA;

        assertThat(LastWords.pythonError(stderr)).isEmpty();
        assertThat(LastWords.ofAProgram(stderr)).hasValue("awk: division by zero");
        assertThat(LastWords.ofAProgram(JAVA)).isEmpty();
    }
}
