package dev.bobbin.tasks.wordcount;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.read.OpenSection;
import dev.bobbin.tasks.text.read.Section;
import dev.bobbin.tasks.text.read.TextFile;
import dev.bobbin.tasks.text.read.TextReader;
import dev.bobbin.tasks.text.read.TextReport;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Counts one file with the tasks' own reader, scanner, table and sorter, but without a Hadoop job. */
public final class DirectCount {
    private static final Configuration CONF = new Configuration();

    public final CountSpec spec = new CountSpec(new org.apache.hadoop.fs.Path("unused"));
    private final Path file;
    private long sectionBytes = Long.MAX_VALUE;
    private long tableBytes = 64 << 20;

    public record Result(Map<String, Long> counts, TextReport report, long skipped) {}

    public DirectCount(Path file) {
        this.file = file;
        spec.maxWordLength = 50;
        spec.preferredCharsets = List.of("GB18030");
    }

    public static DirectCount of(Path folder, String name, byte[] content) throws IOException {
        return new DirectCount(Files.write(folder.resolve(name), content));
    }

    public DirectCount sections(long bytes) {
        sectionBytes = bytes;
        return this;
    }

    public DirectCount tableBytes(long bytes) {
        tableBytes = bytes;
        return this;
    }

    public DirectCount tokenizer(Tokenizer tokenizer) {
        spec.tokenizer = tokenizer;
        return this;
    }

    public DirectCount declared(String charset) {
        spec.charset = Charset.forName(charset);
        return this;
    }

    /** The counts are in the order of the output. */
    public Result run() throws IOException {
        TextFile input = new TextFile(
                0,
                file.getFileName().toString(),
                new org.apache.hadoop.fs.Path(file.toUri()),
                TextFile.WHOLE_FILE,
                Files.size(file));
        TextReader reader = new TextReader(spec.charset, spec.preferredCharsets);
        try (HeapTurns turns = new HeapTurns();
                WordSorter sorter = new WordSorter(() -> {});
                WordTable table = new WordTable(new TableMemory(new TableMemory.Pool(tableBytes)), sorter)) {
            WordRules rules = new WordRules(spec, table);
            WordScanner scanner = new WordScanner(spec, rules, turns);
            TextReport report = null;
            for (Section section : Section.cut(input, sectionBytes)) {
                turns.startSection();
                try (OpenSection open = new OpenSection(section, CONF, bytes -> {})) {
                    TextReport part = reader.read(open, scanner);
                    scanner.finish();
                    report = report == null ? part : report.add(part);
                } finally {
                    turns.endSection();
                }
            }
            sorter.takeLast(table.words());
            Map<String, Long> counts = new LinkedHashMap<>();
            for (WordCursor word = sorter.sorted(); word.next(); ) {
                assertThat(counts.put(new String(word.bytes, word.start, word.length, UTF_8), word.count) == null)
                        .isTrue();
            }
            return new Result(counts, report, rules.skipped());
        }
    }
}
