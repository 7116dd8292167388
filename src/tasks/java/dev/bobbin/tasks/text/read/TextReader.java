package dev.bobbin.tasks.text.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.text.charset.CharsetChoice;
import dev.bobbin.tasks.text.charset.CharsetGuess;
import dev.bobbin.tasks.text.charset.Decoder;
import dev.bobbin.tasks.text.charset.DetectingDecoder;
import dev.bobbin.tasks.text.charset.TextForm;
import dev.bobbin.tasks.text.compression.Compression;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads text as UTF-8, in bounded memory, whatever its charset. Lines may reach the sink out of order. One thread uses
 * it at a time.
 */
final class TextReader {
    private static final int BLOCK_BYTES = 128 * 1024;
    private static final int PROBES = 8;

    private final @Nullable Charset declared;
    private final List<String> preferred;

    private final FileSink sink;
    private final byte[] block = new byte[BLOCK_BYTES];

    /**
     * {@code declared} is null to detect charsets, and {@code preferred} then names those that win where the evidence
     * is even.
     */
    TextReader(@Nullable Charset declared, List<String> preferred, FileSink sink) {
        this.sink = sink;
        this.declared = declared;
        this.preferred = preferred;
    }

    /** Reads the lines that start in a section of a plain or bzip2 file. {@code start} is the start of the file's text. */
    void readSection(Section section, StoredFile stored, Compression compression, byte[] start, TextReport report)
            throws IOException {
        boolean first = section.start() == 0;
        boolean plain = compression == Compression.NONE;
        // A log that was truncated under its writer starts with a hole. Units stay aligned.
        byte[] head = plain && start.length == StoredFile.HEAD_BYTES && Arrays.equals(start, new byte[start.length])
                ? stored.peek(Math.max(0, section.file().size() - start.length) & ~3L, start.length + 3)
                : start;
        TextForm form = formOf(section.file(), head, first);
        byte[] lineFeed = form.lineFeed(compression);
        if (!first && lineFeed == null) {
            return;
        }
        stored.seek(section.start());
        Content content = lineFeed == null
                ? compression.openSection(stored, Long.MAX_VALUE)
                : new OwnedLines(compression.openSection(stored, section.limit()), lineFeed, first);
        boolean alone = lineFeed == null || section.length() == section.file().size();
        CharsetChoice verdict = new CharsetChoice(
                preferred, () -> alone ? new byte[0] : plain ? probes(stored) : wholeLines(head, true));
        decode(section.file(), content, form, first ? form.markBytes : 0, verdict, report);
    }

    /** Reads all of a text that starts with {@code head}. */
    void readWhole(TextFile file, byte[] head, Content content, TextReport report) throws IOException {
        TextForm form = formOf(file, head, true);
        decode(file, content, form, form.markBytes, new CharsetChoice(preferred, () -> new byte[0]), report);
    }

    private TextForm formOf(TextFile file, byte[] head, boolean first) throws IOException {
        TextForm form = TextForm.of(file, head, declared);
        if (first && declared != null && form.isAsciiBased()) {
            Charset plainly = CharsetGuess.insteadOf(declared, head);
            if (plainly != null) {
                throw TextForm.wrongCharset(file, declared, "it reads as " + plainly);
            }
        }
        return form;
    }

    private void decode(
            TextFile file, Content content, TextForm form, int markBytes, CharsetChoice verdict, TextReport report)
            throws IOException {
        sink.start(file);
        LineCounter lines = new LineCounter();
        boolean asciiBased = form.isAsciiBased();
        TextSink counting = (utf8, from, to) -> {
            lines.add(utf8, from, to);
            sink.write(utf8, from, to);
        };
        Decoder decoder = form.charset == null
                ? new DetectingDecoder(verdict, sink, report)
                : Decoder.of(form.charset, asciiBased ? sink : counting, report);
        if (form.charset == null && markBytes > 0) {
            verdict.markedAsUtf8();
            report.addCharset(UTF_8.name());
        }
        DamageCheck damage = new DamageCheck(asciiBased);
        int from = markBytes;
        int kept = 0;
        for (boolean more = true; more; from = 0) {
            int wanted = (block.length - kept) & ~3;
            int size = kept + content.fill(block, kept, wanted);
            more = size == kept + wanted;
            if (asciiBased) {
                lines.add(block, from + kept, size);
            }
            if (declared != null) {
                damage.add(block, kept, size);
            }
            kept = size - decoder.decode(block, from, size, more);
            System.arraycopy(block, size - kept, block, 0, kept);
        }
        sink.finish();
        report.addLines(lines.lines());
        if (declared != null && damage.isPlainlyWrong(report.malformedBytes())) {
            throw TextForm.wrongCharset(file, declared, report.malformedBytes() + " bytes make no character");
        }
    }

    private static byte[] probes(StoredFile stored) {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        long last = Math.max(0, stored.file().size() - StoredFile.HEAD_BYTES);
        for (int probe = 0; probe < PROBES; probe++) {
            long from = last * probe / (PROBES - 1);
            byte[] found = wholeLines(stored.peek(from, StoredFile.HEAD_BYTES), from == 0);
            lines.write(found, 0, found.length);
        }
        return lines.toByteArray();
    }

    private static byte[] wholeLines(byte[] bytes, boolean startsLine) {
        int from = startsLine ? 0 : Lines.end(new ByteView(bytes), 0, bytes.length);
        return Arrays.copyOfRange(bytes, from, Lines.start(bytes, from, bytes.length));
    }
}
