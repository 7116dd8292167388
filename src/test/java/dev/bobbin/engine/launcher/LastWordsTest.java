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
        assertThat(LastWords.of("""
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
                        """ + JAVA, JAVA))
                .hasValue("Its standard error says: checks.BadRow: 价格 (checks.py, line 9)");
    }

    @Test
    void aSyntaxErrorHasNoTraceback() {
        assertThat(LastWords.of(
                        "  File \"m.py\", line 1\n    print \"a\"\n    ^\nSyntaxError: Missing parentheses\n", JAVA))
                .hasValue("Its standard error says: SyntaxError: Missing parentheses (m.py, line 1)");
    }

    @Test
    void anyOtherProgramsLastLineIsToldFromTheJvms() {
        String stderr = "reading\nawk: division by zero\nreporter:counter:a,b,1\n" + JAVA;

        assertThat(LastWords.of(stderr, JAVA))
                .hasValue("The program exited with code 1. Its last words were: awk: division by zero");
        assertThat(LastWords.of(JAVA, JAVA)).hasValue("The program exited with code 1.");
        assertThat(LastWords.of(stderr, "java.lang.IllegalStateException: a mapper in Java"))
                .isEmpty();
    }

    @Test
    void aTracebackThatTheProgramSurvivedIsNotTheCause() {
        String handled = "Traceback (most recent call last):\n  File \"m.py\", line 1, in <module>\nKeyError: 'a'\n";

        assertThat(LastWords.of(handled + "too few rows\n", JAVA))
                .hasValue("The program exited with code 1. Its last words were: too few rows");
        assertThat(LastWords.amidADriversOutput(
                        handled + JAVA.replace("code 1", "code 137") + "Streaming Command Failed!\n"))
                .get()
                .asString()
                .startsWith("The program was killed by SIGKILL")
                .contains("mapreduce.map.memory.mb")
                .endsWith("Its last words were: KeyError: 'a'");
    }
}
