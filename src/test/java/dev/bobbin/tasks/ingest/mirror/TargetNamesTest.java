package dev.bobbin.tasks.ingest.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TargetNamesTest {
    private static final List<String> PIECES =
            List.of("%", "3", "A", "25", "5F", "2E", "0", ":", "\n", "/", "_", "bobbin", ".", "snapshot", "é", " ");

    @ParameterizedTest
    @CsvSource({
        "03:52:55.log, 03%3A52%3A55.log",
        "03%3A52, 03%253A52",
        "a%20b/100%.txt, a%20b/100%.txt",
        "_bobbin/receipts/x, %5Fbobbin/receipts/x",
        "a/.snapshot/b, a/%2Esnapshot/b",
        "my_bobbin/.snapshots/_SUCCESS, my_bobbin/.snapshots/_SUCCESS",
        "数据/报告.txt, 数据/报告.txt"
    })
    void changesOnlyWhatItMust(String source, String target) {
        assertThat(TargetNames.escape(source)).isEqualTo(target);
    }

    @Test
    void theDocumentedRuleGivesEveryNameBack() {
        Pattern escape = Pattern.compile("%([01][0-9A-F]|25|2E|3A|5F|7F)");
        Random random = new Random(1);
        for (int round = 0; round < 50_000; round++) {
            String name = random.ints(1 + random.nextInt(7), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());

            String target = TargetNames.escape(name);

            assertThat(target).doesNotContain(":", "\n");
            assertThat(escape.matcher(target)
                            .replaceAll(code -> Character.toString(Integer.parseInt(code.group(1), 16))))
                    .isEqualTo(name);
        }
    }
}
