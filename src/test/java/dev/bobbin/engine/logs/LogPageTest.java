package dev.bobbin.engine.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.logaggregation.ContainerLogAggregationType;
import org.apache.hadoop.yarn.logaggregation.LogToolUtils;
import org.junit.jupiter.api.Test;

class LogPageTest {
    private final Random random = new Random(19);

    @Test
    void pagesAddUpToTheWholeTextHoweverItGrows() throws IOException {
        for (int round = 0; round < 20; round++) {
            String text = random.ints(random.nextInt(300_000), 0, 4)
                    .mapToObj(List.of("a", "\n", "数", "😀")::get)
                    .collect(Collectors.joining());
            byte[] bytes = text.getBytes(UTF_8);
            StringBuilder read = new StringBuilder();
            LogCursor cursor = LogCursor.START;
            boolean goesOn = true;
            for (int length = 0; goesOn; ) {
                length = Math.min(bytes.length, length + random.nextInt(1 << random.nextInt(20)) + 1);
                LogPage page = LogPage.read(asYarnSendsIt(Arrays.copyOf(bytes, length)), cursor, true)
                        .orElseThrow();
                read.append(page.text());
                cursor = LogCursor.parse(page.cursor().toString());
                goesOn = page.more() || length < bytes.length;
            }
            assertThat(read.toString()).isEqualTo(text);
        }
    }

    @Test
    void whatIsNoLongerKeptIsCounted() throws IOException {
        LogSource tail =
                (offset, most) -> Optional.of(LogSource.Slice.of("end".getBytes(UTF_8), 97, offset, most, 100));

        assertThat(LogPage.read(tail, LogCursor.parse("2-10"), false))
                .hasValue(new LogPage(2, "end", 87, LogCursor.parse("2-100"), false, false));
    }

    private LogSource asYarnSendsIt(byte[] file) {
        return (offset, most) -> {
            LogFrame frame = new LogFrame(file.length - offset + 1 + random.nextInt(100), offset, most);
            LogToolUtils.outputContainerLog(
                    "container",
                    "node",
                    "stderr",
                    file.length,
                    frame.size(),
                    "today",
                    new ByteArrayInputStream(file),
                    frame,
                    new byte[1 + random.nextInt(9_000)],
                    ContainerLogAggregationType.LOCAL);
            frame.write("End of LogType:stderr\n".getBytes(UTF_8));
            return frame.slice();
        };
    }
}
