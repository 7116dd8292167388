package dev.bobbin.tasks.text.charset;

import static dev.bobbin.tasks.text.charset.Charsets.hasAt;

import dev.bobbin.tasks.text.read.ByteView;
import org.jspecify.annotations.Nullable;

/** Tells files that are not text by their first bytes. */
final class BinaryFiles {
    private static final String[][] SIGNATURES = {
        {"%PDF-1.", "a PDF document"},
        {"%PDF-2.", "a PDF document"},
        {"7z\274\257\047\034", "a 7z archive"},
        {"Rar!\032\007", "a RAR archive"},
        {"\002!L\030", "compressed in lz4's legacy format"},
        {"LZIP\001", "compressed with lzip"},
        {"\211LZO\0", "compressed with lzop"},
        {"\037\235", "compressed with compress"},
        {"SEQ\006", "a Hadoop sequence file"},
        {"PAR1\025", "a Parquet file"},
        {"Obj\001", "an Avro file"},
        {"\211PNG", "an image"},
        {"\377\330\377", "an image"},
        {"\177ELF", "a program"},
    };

    /** Bell to carriage return, the shifts, end of file and escape all occur in logs. */
    private static final int TEXT_CONTROLS = 0x1FF << 7 | 1 << 0x1A | 1 << 0x1B;

    private BinaryFiles() {}

    static @Nullable String knownFormat(byte[] head) {
        for (String[] signature : SIGNATURES) {
            if (hasAt(head, 0, signature[0])) {
                return signature[1];
            }
        }
        return null;
    }

    static boolean isOddControl(int character) {
        return character >= 0 && character < 0x20 && (TEXT_CONTROLS >>> character & 1) == 0;
    }

    /**
     * Text may use a few control characters as field separators, and a crash leaves runs of zeros in a log. Other data
     * has many kinds of them, or hardly anything else.
     */
    static boolean looksBinary(byte[] bytes) {
        int kinds = 0;
        int controls = 0;
        int high = 0;
        int others = 0;
        for (int at = 0; at < bytes.length; at++) {
            if (!isOddControl(bytes[at])) {
                others++;
                high += bytes[at] < 0 ? 1 : 0;
            } else if (bytes[at] != 0 || at == 0 || bytes[at - 1] != 0) {
                kinds |= 1 << bytes[at];
                controls++;
            }
        }
        int variety = Integer.bitCount(kinds);
        boolean notUtf8 = high > 0 && Utf8Decoder.firstInvalid(new ByteView(bytes), 0, bytes.length) < bytes.length - 3;
        return (variety >= 8 && controls * 100 > others)
                || (variety >= 3 && controls * 25 > others && notUtf8)
                || ((kinds & 1) != 0 && controls > others - high);
    }
}
