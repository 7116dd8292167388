package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.bobbin.model.Passwords;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.function.Function;

/** Reads any bytes as text with JSON's escapes, however broken, and overwrites parts of it without touching the rest. */
final class EncodedText {
    private static final int UNICODE_ESCAPE_LENGTH = 6;

    /** The encodings that the JSON parser takes. {@code BYTES} serves for UTF-8 and every other superset of ASCII. */
    enum Encoding {
        BYTES(1, true),
        UTF_16BE(2, true),
        UTF_16LE(2, false),
        UTF_32BE(4, true),
        UTF_32LE(4, false);

        private final int width;
        private final boolean bigEndian;

        Encoding(int width, boolean bigEndian) {
            this.width = width;
            this.bigEndian = bigEndian;
        }

        private int shift(int byteInUnit) {
            return Byte.SIZE * (bigEndian ? width - 1 - byteInUnit : byteInUnit);
        }
    }

    private final byte[] bytes;
    private final Encoding encoding;
    private final int units;

    EncodedText(byte[] bytes, Encoding encoding) {
        this.bytes = bytes;
        this.encoding = encoding;
        this.units = bytes.length / encoding.width;
    }

    String decoded() {
        if (encoding == Encoding.BYTES) {
            String plain = new String(bytes, ISO_8859_1);
            if (plain.indexOf('\\') < 0) {
                return plain;
            }
        }
        StringBuilder text = new StringBuilder(units);
        for (int at = 0; at < units; ) {
            int length = lengthAt(at);
            char read = length == 1 ? unit(at) : unescaped(at);
            text.append(length > 1 && read == '"' ? Passwords.INNER_QUOTE : read);
            at += length;
        }
        return text.toString();
    }

    /** Writes an ASCII replacement over each of the half-open ranges of {@link #decoded()}. */
    byte[] replace(RangeSet<Integer> ranges, Function<Range<Integer>, String> replacement) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length);
        int index = 0;
        int at = 0;
        for (Range<Integer> range : ranges.asRanges()) {
            int start = skip(at, range.lowerEndpoint() - index);
            out.write(bytes, at * encoding.width, (start - at) * encoding.width);
            replacement.apply(range).chars().forEach(letter -> {
                for (int i = 0; i < encoding.width; i++) {
                    out.write(letter >> encoding.shift(i));
                }
            });
            at = skip(start, range.upperEndpoint() - range.lowerEndpoint());
            index = range.upperEndpoint();
        }
        out.write(bytes, at * encoding.width, bytes.length - at * encoding.width);
        return out.toByteArray();
    }

    private int skip(int from, int characters) {
        int at = from;
        for (int i = 0; i < characters; i++) {
            at += lengthAt(at);
        }
        return at;
    }

    /** A backslash that starts no valid escape stands for itself. */
    private int lengthAt(int at) {
        if (unit(at) != '\\' || at + 1 == units) {
            return 1;
        }
        if (unit(at + 1) != 'u') {
            return "\"\\/nrt".indexOf(unit(at + 1)) < 0 ? 1 : 2;
        }
        for (int i = 2; i < UNICODE_ESCAPE_LENGTH; i++) {
            if (at + i == units || !HexFormat.isHexDigit(unit(at + i))) {
                return 1;
            }
        }
        return UNICODE_ESCAPE_LENGTH;
    }

    private char unescaped(int at) {
        char kind = unit(at + 1);
        if (kind != 'u') {
            return Character.isLetter(kind) ? ' ' : kind;
        }
        int code = 0;
        for (int i = 2; i < UNICODE_ESCAPE_LENGTH; i++) {
            code = code * 16 + HexFormat.fromHexDigit(unit(at + i));
        }
        return (char) code;
    }

    private char unit(int at) {
        int code = 0;
        for (int i = 0; i < encoding.width; i++) {
            code |= Byte.toUnsignedInt(bytes[at * encoding.width + i]) << encoding.shift(i);
        }
        return Character.isBmpCodePoint(code) ? (char) code : '\uFFFD';
    }
}
