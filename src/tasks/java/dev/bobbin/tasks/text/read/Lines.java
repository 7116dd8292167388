package dev.bobbin.tasks.text.read;

import java.io.IOException;

/** Finds lines in the bytes of any ASCII-based charset. */
public final class Lines {
    public interface Visitor {
        void visit(byte[] bytes, int from, int to) throws IOException;
    }

    private Lines() {}

    /** The start of the line that holds {@code position}, or {@code from}. */
    public static int start(byte[] bytes, int from, int position) {
        int at = position;
        while (at > from && !LineCounter.isEnding(bytes[at - 1])) {
            at--;
        }
        return at;
    }

    /** Just past the next CR or LF, or {@code to}. */
    public static int end(ByteView view, int from, int to) {
        int at = from;
        while (at <= to - 8 && Lanes.between(view.getLong(at), '\n', '\r') == 0) {
            at += 8;
        }
        while (at < to) {
            if (LineCounter.isEnding(view.bytes[at++])) {
                break;
            }
        }
        return at;
    }

    /** The next byte that is not ASCII or that shifts to Japanese, or {@code to}. */
    public static int nextForeign(ByteView view, int from, int to) {
        for (int at = from; at < to; at++) {
            while (at < to - 8) {
                long lanes = view.getLong(at);
                long found = (lanes & Lanes.TOP_BITS) | Lanes.equalTo(lanes, 0x1B);
                if (found != 0) {
                    at += Long.numberOfTrailingZeros(found) / 8;
                    break;
                }
                at += 8;
            }
            if (view.bytes[at] < 0 || shiftsToJapanese(view.bytes, at, to)) {
                return at;
            }
        }
        return to;
    }

    public static void forEach(byte[] bytes, int from, int to, Visitor visitor) throws IOException {
        ByteView view = new ByteView(bytes);
        for (int at = from, end; at < to; at = end) {
            end = end(view, at, to);
            visitor.visit(bytes, at, end);
        }
    }

    /** Terminals use other escapes, among them the one that shifts back. */
    private static boolean shiftsToJapanese(byte[] bytes, int at, int to) {
        return bytes[at] == 0x1B
                && at + 2 < to
                && ((bytes[at + 1] == '$' && (bytes[at + 2] == 'B' || bytes[at + 2] == '@' || bytes[at + 2] == '('))
                        || (bytes[at + 1] == '(' && bytes[at + 2] == 'I'));
    }
}
