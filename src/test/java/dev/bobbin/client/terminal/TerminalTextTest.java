package dev.bobbin.client.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TerminalTextTest {
    private final StringWriter written = new StringWriter();
    private final PrintWriter out = new PrintWriter(written, true);

    @Test
    void anyTextIsMadeHarmlessAndItsJsonKeepsItsValue() {
        int[] starts = {0, 0x50, 0x7f, 0x2020, 0x2060, 0x4e00, 0x1f600};
        Random random = new Random(9);
        for (int i = 0; i < 2_000; i++) {
            int[] points = random.ints(12, 0, 40)
                    .map(offset -> starts[random.nextInt(starts.length)] + offset)
                    .toArray();
            String text = new String(points, 0, points.length);

            String json = SafeText.line(new String(Json.write(text), UTF_8));

            assertThat(Json.read(json.getBytes(UTF_8), String.class)).isEqualTo(text);
            assertThat((json + SafeText.line(text) + SafeText.block(text).replaceAll("[\n\t]", "")).codePoints())
                    .noneMatch(point ->
                            Character.isISOControl(point) || point == 0x202e || point == 0x2028 || point == 0x2066);
        }
    }

    @Test
    void columnsLineUpInEveryScript() {
        Table table = new Table("", 1);
        Stream.of("数据", "ｶﾅ", "한글", "e\u0301", "😀", "a\nb").forEach(word -> table.add(word, "1"));
        table.add("word", "100");

        table.print(out);

        assertThat(written.toString().lines())
                .containsExactly(
                        "数据        1",
                        "ｶﾅ          1",
                        "한글        1",
                        "e\u0301           1",
                        "😀          1",
                        "a\\u000ab    1",
                        "word      100");
    }

    @Test
    void aPipeGetsALineForEachTenthAndEachAttempt() {
        ProgressLine progress = new ProgressLine(out, false);

        for (double[] step : new double[][] {{1, 0}, {1, 0.04}, {1, 0.11}, {1, 0.19}, {2, 0.19}}) {
            progress.show(Json.MAPPER.valueToTree(
                    Map.of("jobId", "j", "status", "RUNNING", "attempt", step[0], "progress", step[1])));
        }

        assertThat(written.toString().lines())
                .containsExactly("j RUNNING 0%", "j RUNNING 11%", "j RUNNING 19% attempt 2");
    }

    @Test
    void aTracebackKeepsItsLinesAndAnyOtherMessageIsOne() {
        assertThat(SafeText.message("It failed.\nTry again.")).isEqualTo("It failed. Try again.");
        assertThat(SafeText.message("Traceback:\n  File a\u001b\nKeyError\n"))
                .isEqualTo("Traceback:\n  File a\\u001b\nKeyError");
    }
}
