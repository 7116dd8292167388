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
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads sections of files as UTF-8, in bounded memory, whatever their compression and charset. Lines may reach the
 * sink out of order. One thread uses it at a time.
 */
public final class TextReader {
    private static final int BLOCK_BYTES = 128 * 1024;
    private static final int PROBES = 8;

    private final @Nullable Charset declared;
    private final List<String> preferred;

    private final byte[] block = new byte[BLOCK_BYTES];

    /**
     * {@code declared} is null to detect charsets, and {@code preferred} then names those that win where the evidence
     * is even.
     */
    public TextReader(@Nullable Charset declared, List<String> preferred) {
        this.declared = declared;
        this.preferred = preferred;
    }

    public TextReport read(OpenSection open, TextSink sink) throws IOException {
        TextReport report = new TextReport(open.section().file());
        try {
            read(open, sink, report);
            report.reached(open.stored.position());
            return report;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private void read(OpenSection open, TextSink sink, TextReport report) throws IOException {
        Section section = open.section();
        StoredFile stored = open.stored;
        boolean first = section.start() == 0;
        byte[] head = open.head;
        Compression compression = Compression.of(section.file().name(), head);
        if (!first && !compression.isSplittable()) {
            return;
        }
        if (compression != Compression.NONE) {
            stored.seek(0);
            head = Arrays.copyOf(block, compression.open(stored, Long.MAX_VALUE).fill(block, 0, StoredFile.HEAD_BYTES));
        } else if (head.length == StoredFile.HEAD_BYTES && Arrays.equals(head, new byte[head.length])) {
            // A log that was truncated under its writer starts with a hole. Units stay aligned.
            head = stored.peek(Math.max(0, section.file().size() - head.length) & ~3L, head.length + 3);
        }
        TextForm form = TextForm.of(section.file(), head, declared);
        byte[] lineFeed = compression.isSplittable() ? form.lineFeed(compression) : null;
        if (!first && lineFeed == null) {
            return;
        }
        if (first && declared != null && form.isAsciiBased()) {
            Charset plainly = CharsetGuess.insteadOf(declared, head);
            if (plainly != null) {
                throw TextForm.wrongCharset(section.file(), declared, "it reads as " + plainly);
            }
        }
        stored.seek(section.start());
        Content content = lineFeed == null
                ? compression.open(stored, Long.MAX_VALUE)
                : new OwnedLines(compression.open(stored, section.limit()), lineFeed, first);
        byte[] start = head;
        boolean alone = lineFeed == null || section.length() == section.file().size();
        CharsetChoice verdict = new CharsetChoice(
                preferred,
                () -> alone ? new byte[0] : compression == Compression.NONE ? probes(stored) : wholeLines(start, true));
        decode(section.file(), content, form, first ? form.markBytes : 0, verdict, sink, report);
    }

    private void decode(
            TextFile file,
            Content content,
            TextForm form,
            int markBytes,
            CharsetChoice verdict,
            TextSink sink,
            TextReport report)
            throws IOException {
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
