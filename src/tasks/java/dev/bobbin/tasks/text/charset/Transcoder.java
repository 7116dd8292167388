package dev.bobbin.tasks.text.charset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.text.read.TextReport;
import dev.bobbin.tasks.text.read.TextSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Decodes any charset that the JDK knows. */
final class Transcoder implements Decoder {
    private static final int CHARS = 2048;

    private final CharsetDecoder decoder;
    private final boolean asciiBased;
    private final TextSink sink;
    private final TextReport report;
    private final CharBuffer chars = CharBuffer.allocate(CHARS);
    private final byte[] utf8 = new byte[3 * CHARS + 1];

    Transcoder(Charset charset, TextSink sink, TextReport report) {
        this.decoder = charset.newDecoder();
        this.asciiBased = Charsets.isAsciiBased(charset);
        this.sink = sink;
        this.report = report;
    }

    @Override
    public int decode(byte[] bytes, int from, int to, boolean more) throws IOException {
        ByteBuffer in = ByteBuffer.wrap(bytes, from, to - from);
        while (true) {
            CoderResult result = decoder.decode(in, chars, false);
            boolean stuck = result.isError() || (result.isUnderflow() && !more && in.hasRemaining());
            emit(stuck);
            if (stuck) {
                int length = damageLength(bytes, in.position(), result.isError() ? result.length() : in.remaining());
                report.addMalformed(length);
                in.position(in.position() + length);
            } else if (result.isUnderflow()) {
                return in.position();
            }
        }
    }

    /** The JDK takes what follows half a character for part of it, which would cost the next word a letter. */
    private int damageLength(byte[] bytes, int at, int reported) {
        if (Charsets.unitBytes(decoder.charset()) == 2) {
            return Math.min(reported, 2);
        }
        return asciiBased && reported > 1 && bytes[at + 1] >= 0 ? 1 : reported;
    }

    private void emit(boolean thenSpace) throws IOException {
        char[] text = chars.array();
        byte[] out = utf8;
        int count = chars.position();
        int size = 0;
        for (int at = 0; at < count; at++) {
            char c = text[at];
            if (c < 0x80) {
                out[size++] = (byte) c;
            } else if (c < 0x800) {
                out[size++] = (byte) (0xC0 | c >> 6);
                out[size++] = (byte) (0x80 | (c & 0x3F));
            } else if (!Character.isSurrogate(c)) {
                out[size++] = (byte) (0xE0 | c >> 12);
                out[size++] = (byte) (0x80 | (c >> 6 & 0x3F));
                out[size++] = (byte) (0x80 | (c & 0x3F));
            } else if (at + 1 < count && Character.isSurrogatePair(c, text[at + 1])) {
                System.arraycopy(new String(text, at++, 2).getBytes(UTF_8), 0, out, size, 4);
                size += 4;
            } else {
                // The UTF-32 decoder lets half a surrogate pair through.
                report.addMalformed(4);
                out[size++] = ' ';
            }
        }
        if (thenSpace) {
            out[size++] = ' ';
        }
        chars.clear();
        sink.write(out, 0, size);
    }
}
