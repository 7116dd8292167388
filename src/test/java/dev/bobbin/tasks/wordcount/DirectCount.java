package dev.bobbin.tasks.wordcount;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.compression.WindowMemory;
import dev.bobbin.tasks.text.read.InputFindings;
import dev.bobbin.tasks.text.read.OpenSection;
import dev.bobbin.tasks.text.read.PlainFiles;
import dev.bobbin.tasks.text.read.Section;
import dev.bobbin.tasks.text.read.TextFile;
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
    private int windowMb = Integer.MAX_VALUE;
    private long tableBytes = 64 << 20;

    public record Result(Map<String, Long> counts, InputFindings findings, long skipped) {
        public TextReport report() {
            return Iterables.getOnlyElement(findings.texts());
        }

        public List<String> names() {
            return findings.texts().stream().map(TextReport::name).toList();
        }
    }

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

    public DirectCount windowMb(int limit) {
        windowMb = limit;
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
                file.getFileName().toString(),
                new org.apache.hadoop.fs.Path(file.toUri()),
                TextFile.WHOLE_FILE,
                Files.size(file));
        InputFindings findings = new InputFindings(spec.maxMembers);
        try (HeapTurns turns = new HeapTurns();
                WordSorter sorter = new WordSorter(() -> {});
                WordTable table = new WordTable(new TableMemory(new TableMemory.Pool(tableBytes), tableBytes), sorter);
                SectionCounter counter = new SectionCounter(spec, table, turns, new WindowMemory(windowMb), findings)) {
            for (Section section : Section.cut(input, sectionBytes)) {
                try (OpenSection open = new OpenSection(section, new PlainFiles(CONF), bytes -> {})) {
                    counter.count(open);
                }
            }
            findings.failIfUnreadable();
            long skipped = counter.finishTable();
            sorter.takeLast(table.takeWords());
            Map<String, Long> counts = new LinkedHashMap<>();
            for (WordCursor word = sorter.sorted(); word.next(); ) {
                assertThat(counts.put(new String(word.bytes, word.start, word.length, UTF_8), word.count) == null)
                        .isTrue();
            }
            return new Result(counts, findings, skipped);
        }
    }
}
