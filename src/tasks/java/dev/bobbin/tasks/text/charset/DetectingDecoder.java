package dev.bobbin.tasks.text.charset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.text.read.ByteView;
import dev.bobbin.tasks.text.read.LineCounter;
import dev.bobbin.tasks.text.read.Lines;
import dev.bobbin.tasks.text.read.TextReport;
import dev.bobbin.tasks.text.read.TextSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;

/**
 * Decodes ASCII-based text of unknown charset in one pass. The order of lines is nothing to a count, so a line whose
 * charset is in doubt waits until there are enough such lines to judge, or the text ends.
 */
public final class DetectingDecoder implements Decoder {
    private static final int ENOUGH_BYTES = 64 * 1024;
    private static final byte[] LINE_FEED = {'\n'};

    private final CharsetChoice verdict;
    private final TextSink sink;
    private final TextReport report;
    private final Map<Charset, Decoder> decoders = new HashMap<>();
    private final ByteArrayOutputStream waiting = new ByteArrayOutputStream();
    private boolean midLine;
    private boolean midJapanese;

    public DetectingDecoder(CharsetChoice verdict, TextSink sink, TextReport report) {
        this.verdict = verdict;
        this.sink = sink;
        this.report = report;
    }

    @Override
    public int decode(byte[] bytes, int from, int to, boolean more) throws IOException {
        ByteView view = new ByteView(bytes);
        int whole = more ? Lines.start(bytes, from, to) : to;
        if (more && whole == from) {
            settle();
            midLine = true;
            return decodePartOfLine(view, from, likelyCharacterEnd(bytes, from, to), true);
        }
        int start = from;
        if (midLine) {
            start = decodePartOfLine(view, from, Lines.end(view, from, to), false);
            midLine = false;
            midJapanese = false;
        }
        decodeLines(view, start, whole);
        if (!more) {
            sink.write(LINE_FEED, 0, 1);
            settle();
        }
        return whole;
    }

    private void decodeLines(ByteView view, int from, int to) throws IOException {
        byte[] bytes = view.bytes;
        for (int at = from, end; at < to; at = end) {
            boolean onlyUtf8 = verdict.hasUtf8() && verdict.legacy() == null;
            int doubt = onlyUtf8 ? Utf8Decoder.firstInvalid(view, at, to) : Lines.nextForeign(view, at, to);
            int start = doubt == to ? to : Lines.start(bytes, at, doubt);
            sink.write(bytes, at, start);
            end = Lines.end(view, doubt, to);
            if (doubt == to) {
                break;
            } else if (bytes[doubt] >= 0) {
                decoder(japanese()).decode(bytes, start, end, false);
            } else if (verdict.legacy() != null) {
                decodeJudged(bytes, start, end, false);
            } else {
                waiting.write(bytes, start, end - start);
                if (waiting.size() >= ENOUGH_BYTES && LineCounter.isEnding(bytes[end - 1])) {
                    settle();
                }
            }
        }
    }

    /** A line longer than a block cannot wait, because a word may continue in its next part. */
    private int decodePartOfLine(ByteView view, int from, int to, boolean more) throws IOException {
        int foreign = Lines.nextForeign(view, from, to);
        midJapanese |= foreign < to && view.bytes[foreign] >= 0;
        if (midJapanese) {
            return decoder(japanese()).decode(view.bytes, from, to, more);
        }
        if (foreign == to) {
            sink.write(view.bytes, from, to);
            return to;
        }
        if (verdict.legacy() == null) {
            verdict.learnFrom(view.bytes, from, to);
        }
        return decodeJudged(view.bytes, from, to, more);
    }

    private void settle() throws IOException {
        if (waiting.size() > 0) {
            byte[] lines = waiting.toByteArray();
            waiting.reset();
            verdict.learnFrom(lines, 0, lines.length);
            if (verdict.legacy() == null) {
                decodeJudged(lines, 0, lines.length, false);
            } else {
                Lines.forEach(lines, 0, lines.length, (bytes, from, to) -> decodeJudged(bytes, from, to, false));
            }
        }
    }

    private int decodeJudged(byte[] bytes, int from, int to, boolean more) throws IOException {
        return decoder(verdict.isUtf8(bytes, from, to) ? UTF_8 : requireNonNull(verdict.legacy()))
                .decode(bytes, from, to, more);
    }

    private Decoder decoder(Charset charset) {
        Decoder decoder = decoders.get(charset);
        if (decoder == null) {
            decoder = Decoder.of(charset, sink, report);
            decoders.put(charset, decoder);
        }
        return decoder;
    }

    private static Charset japanese() {
        return Charset.forName("ISO-2022-JP-2");
    }

    /** Half a character at the end of a part would look like damage. One always ends after an ASCII letter or sign. */
    private static int likelyCharacterEnd(byte[] bytes, int from, int to) {
        for (int at = to - 1; at > from + (to - from) / 2; at--) {
            if (bytes[at] >= ' ' && (bytes[at] < '0' || bytes[at] > '9') && bytes[at - 1] != 0x1B) {
                return at + 1;
            }
        }
        return to;
    }
}
