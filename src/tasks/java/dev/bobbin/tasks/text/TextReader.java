package dev.bobbin.tasks.text;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads sections of files as UTF-8, in bounded memory. One thread uses it at a time. */
public final class TextReader {
    private final Configuration conf;
    private final LongConsumer progress;
    private final byte[] block = new byte[128 * 1024];

    public TextReader(Configuration conf, @Nullable Charset declared, List<String> preferred, LongConsumer progress) {
        this.conf = conf;
        this.progress = progress;
    }

    public TextReport read(Section section, TextSink sink) throws IOException {
        TextReport report = new TextReport(section.file());
        try (StoredFile stored = new StoredFile(section.file(), conf, progress)) {
            stored.seek(section.start());
            Content content =
                    new OwnedLines(new PlainContent(stored, section.limit()), new byte[] {'\n'}, section.start() == 0);
            LineCounter lines = new LineCounter();
            Decoder decoder = new Utf8Decoder(
                    (bytes, from, to) -> {
                        lines.add(bytes, from, to);
                        sink.write(bytes, from, to);
                    },
                    report);
            int kept = 0;
            for (boolean more = true; more; ) {
                int size = kept + content.fill(block, kept, block.length - kept);
                more = size == block.length;
                kept = size - decoder.decode(block, 0, size, more);
                System.arraycopy(block, size - kept, block, 0, kept);
            }
            report.addLines(lines.lines());
            report.addCharset("UTF-8");
            return report;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
