package dev.bobbin.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.state.Outcome;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PasswordsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            no jdbc:postgresql://db/x?password=hunter2&ssl=1 now | no jdbc:postgresql://db/x?password=***&ssl=1 now
            数据 sftp://acme:hunter2@host:22/in                   | 数据 sftp://***@host:22/in
            cut at sftp://acme:hunt… and on                      | cut at sftp://***… and on
            -Dfs.s3a.secret.key=hunter2 failed                   | -Dfs.s3a.secret.key=*** failed
            got {"password": "hunter2"}                          | got {"password": "***"}
            hdfs://nn:8020/a@b… denied to alice@REALM            | hdfs://nn:8020/a@b… denied to alice@REALM
            """)
    void errorsAndWarningsAreMaskedAndStaySoWhenTheyAreReadAgain(String text, String masked) {
        assertThat(new JobError(ErrorCode.TASK_FAILED, text).message()).isEqualTo(masked);
        assertThat(new Outcome(null, Map.of(), List.of(text, masked), Map.of()).warnings())
                .containsExactly(masked, masked);
    }
}
