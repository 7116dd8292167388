package dev.bobbin.cluster.files;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.Json;
import dev.bobbin.testing.TestHadoop;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocationTest {
    private static final Hadoop HADOOP = TestHadoop.with(Map.of("fs.defaultFS", "hdfs://nn:8020"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /log/a.log             | hdfs://nn:8020/log/a.log
            \\log\\app\\           | hdfs://nn:8020/log/app
            //log//./app/../b      | hdfs://nn:8020/log/b
            hdfs:///log            | hdfs://nn:8020/log
            HDFS://NN/log          | hdfs://nn:8020/log
            hdfs://other:9000      | hdfs://other:9000/
            file:/data             | file:///data
            file://localhost/data  | file:///data
            file:\\\\\\data\\a.txt | file:///data/a.txt
            s3://bucket/a          | s3a://bucket/a
            s3n://bucket/a         | s3a://bucket/a
            """)
    void qualifiesAndNormalises(String text, String expected) {
        assertThat(HADOOP.locate(text)).hasToString(expected).isEqualTo(Location.parse(expected));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a::1.tsv", "file,", "[1].log", "${env.HOME}.log", " a b ", "%20", "%2e%2e", "a#b?c", "数据"})
    void keepsNamesLiteral(String name) {
        Location location = HADOOP.locate("/in/" + name);

        assertThat(location.names()).containsExactly("in", name);
        assertThat(location.toPath().getName()).isEqualTo(name);
        assertThat(Location.of(location.toPath())).isEqualTo(location);
        assertThat(Json.read(Json.write(location), Location.class)).isEqualTo(location);
    }

    @Test
    void saysWhereAFileOfSparksLocalSchemeBelongs() {
        assertThatThrownBy(() -> HADOOP.locate("local:///opt/app.jar"))
                .hasMessageContainingAll("not supported", "Put the file");
    }

    @Test
    void startsARelativePathInTheUsersHome() {
        assertThat(HADOOP.locate("a:b/c"))
                .hasToString("hdfs://nn:8020/user/" + System.getProperty("user.name") + "/a:b/c");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                " /out",
                "\ufeff/out",
                "~/out",
                "\"/out\"",
                "/..",
                "/a/../../b",
                "C:\\logs",
                "file://data/a",
                "s3a:///a",
                "/a\nb",
                "/a\ud800"
            })
    void refusesWhatIsNotAPath(String text) {
        assertRefused(ErrorCode.INVALID_REQUEST, () -> HADOOP.locate(text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3a://key:hunter2@bucket/a",
                "s3a://key:12/hunter2@bucket/a",
                "hdfs://me:hunter2@nn/a\n",
                "file://me:hunter2@host/a",
                "ftp://hunter2@host/a",
                " s3a://key:hunter2@bucket/a"
            })
    void refusesAPasswordWithoutRepeatingIt(String text) {
        assertRefused(ErrorCode.INVALID_REQUEST, () -> HADOOP.locate(text)).hasMessageNotContaining("hunter2");
    }
}
