package dev.bobbin.jobtype.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.state.Failure;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tasks.protocol.Fields;
import dev.bobbin.tasks.protocol.SparkRun;
import org.junit.jupiter.api.Test;

class SparkFailuresTest {
    @Test
    void theJvmsExceptionBehindAPythonCallIsTheHeadline() {
        String message = explain("""
                Traceback (most recent call last):
                  File "/nm/appcache/container_1_0001_01_000001/etl.py", line 3, in <module>
                    sc.textFile("/raw").count()
                  File "/x/__spark_libs__/py4j-0.10.9.7-src.zip/py4j/protocol.py", line 326, in get_return_value
                    raise Py4JJavaError(
                py4j.protocol.Py4JJavaError: An error occurred while calling o1.count.
                : java.lang.OutOfMemoryError: Java heap space
                \tat org.apache.spark.Foo.bar(Foo.scala:1)
                \t... 3 more
                """);

        assertThat(message)
                .startsWith(
                        "The driver failed: py4j.protocol.Py4JJavaError: An error occurred while calling o1.count: java.lang.OutOf")
                .contains("File \"etl.py\", line 3")
                .doesNotContain("protocol.py", "Foo.scala", "3 more")
                .endsWith("driverMemory.");
    }

    @Test
    void aSyntaxErrorHasNoTracebackAndIsShownAllTheSame() {
        assertThat(explain("  File \"etl.py\", line 1\r\n    print 1\r\n    ^\r\nSyntaxError: Missing parentheses\r\n"))
                .startsWith("The driver failed: SyntaxError: Missing parentheses\n  File \"etl.py\", line 1");
    }

    @Test
    void aLongTracebackKeepsItsExceptionAndTheRemedy() {
        String frames = "  File \"deep.py\", line 1, in f\n    f()\n".repeat(5_000);

        assertThat(explain(
                        "Traceback (most recent call last):\n" + frames + "ModuleNotFoundError: " + "x".repeat(9_000)))
                .startsWith("The driver failed: ModuleNotFoundError: xxx")
                .endsWith("'archives'.");
    }

    @Test
    void aDriverThatMakesNoSessionIsToldSoFirst() {
        Failure inYarn = new Failure(
                new JobError(
                        ErrorCode.TASK_FAILED, "The driver's code returned, but its application failed: exitCode: 13"),
                Failure.Kind.PASSING,
                "exitCode: 13\njava.lang.IllegalStateException: User did not initialize spark context!");

        assertThat(SparkFailures.explain(inYarn, new Fields().put(DriverReport.EXIT_CODE, 0))
                        .error()
                        .message())
                .startsWith("The driver ended without creating a SparkSession")
                .contains("must create one")
                .doesNotContain("13");
    }

    @Test
    void lastWordsAreQuotedAndSuggestNoRemedy() {
        assertThat(explain(new Fields()
                        .put(DriverReport.EXIT_CODE, 3)
                        .put(SparkRun.PYTHON_OUTPUT, "ModuleNotFoundError: fast\nDone\n")))
                .startsWith("The driver exited with code 3. Its last words were: Done\n")
                .endsWith("The job's logs have the driver's output.");
    }

    private static String explain(String traceback) {
        return explain(new Fields().put(DriverReport.EXIT_CODE, 1).put(SparkRun.PYTHON_TRACEBACK, traceback));
    }

    private static String explain(Fields report) {
        Failure bare = new Failure(
                new JobError(ErrorCode.TASK_FAILED, "The driver exited with code 1."), Failure.Kind.PASSING, "");
        return SparkFailures.explain(bare, report).error().message();
    }
}
