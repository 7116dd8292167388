package dev.bobbin.tasks.text.charset;

/** Reads UTF-8 in place. */
public final class Utf8 {
    private Utf8() {}

    public static boolean isContinuation(byte b) {
        return b < (byte) 0xC0;
    }

    /** The length of the valid sequence that starts with this non-ASCII byte. */
    public static int length(byte lead) {
        return lead < (byte) 0xE0 ? 2 : lead < (byte) 0xF0 ? 3 : 4;
    }

    /** Where the character after the one at {@code at} starts. */
    public static int next(byte[] bytes, int at) {
        return at + (bytes[at] >= 0 ? 1 : length(bytes[at]));
    }

    /** Where the character that holds this byte starts. */
    public static int start(byte[] bytes, int position) {
        int at = position;
        while (isContinuation(bytes[at])) {
            at--;
        }
        return at;
    }

    /** Decodes a valid sequence of any length. */
    public static int characterAt(byte[] bytes, int at) {
        return bytes[at] >= 0 ? bytes[at] : codePointAt(bytes, at);
    }

    /** Decodes a valid non-ASCII sequence. */
    public static int codePointAt(byte[] bytes, int at) {
        int lead = bytes[at];
        int second = bytes[at + 1] & 0x3F;
        if (lead < (byte) 0xE0) {
            return (lead & 0x1F) << 6 | second;
        }
        int rest = second << 6 | (bytes[at + 2] & 0x3F);
        return lead < (byte) 0xF0
                ? (lead & 0x0F) << 12 | rest
                : (lead & 0x07) << 18 | rest << 6 | (bytes[at + 3] & 0x3F);
    }

    /**
     * The length of the sequence at a non-ASCII byte or, if it is not valid, the negated length of the part that could
     * have begun a valid one (at least one byte).
     */
    static int measure(byte[] bytes, int at, int end) {
        int lead = bytes[at] & 0xFF;
        if (lead < 0xC2 || lead > 0xF4 || at + 1 == end) {
            return -1;
        }
        int second = bytes[at + 1] & 0xFF;
        if (second < (lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80)
                || second > (lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF)) {
            return -1;
        }
        if (lead < 0xE0) {
            return 2;
        }
        if (at + 2 == end || !isContinuation(bytes[at + 2])) {
            return -2;
        }
        if (lead < 0xF0) {
            return 3;
        }
        return at + 3 < end && isContinuation(bytes[at + 3]) ? 4 : -3;
    }
}
