package dev.bobbin.tasks.text.words;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.BreakIterator;
import com.ibm.icu.util.ULocale;
import dev.bobbin.tasks.text.charset.Utf8;
import java.io.IOException;

/** The word boundaries of Unicode's annex 29. No other class names ICU, which only some jobs are given. */
final class UnicodeSegmenter implements Segmenter {
    /** ICU takes many times the size of the text that it cuts by dictionary. */
    private static final int WINDOW_BYTES = 64 * 1024;
    /** A boundary depends on what follows it, so those near a window's end are found again in the next. */
    private static final int CONTEXT_BYTES = 1024;

    private final BreakIterator boundaries = BreakIterator.getWordInstance(ULocale.ROOT);

    @Override
    public void cut(byte[] text, int from, int to, Cuts cuts) throws IOException {
        for (int start = from, window = WINDOW_BYTES; start < to; ) {
            int end = to - start <= window ? to : Utf8.start(text, start + window);
            int reached = cutUpTo(end == to ? to : end - CONTEXT_BYTES, text, start, end, cuts);
            window = reached == start ? 2 * window : WINDOW_BYTES;
            start = reached;
        }
    }

    /** Returns the last boundary that is not past {@code limit}. */
    private int cutUpTo(int limit, byte[] text, int from, int to, Cuts cuts) throws IOException {
        boundaries.setText(new String(text, from, to - from, UTF_8));
        int start = from;
        for (int chars = 0, boundary = boundaries.next();
                boundary != BreakIterator.DONE;
                boundary = boundaries.next()) {
            int end = start;
            while (chars < boundary) {
                int next = Utf8.next(text, end);
                chars += next - end == 4 ? 2 : 1;
                end = next;
            }
            if (end > limit) {
                break;
            }
            if ((WordCharacters.traitsIn(text, start, end) & WordCharacters.LETTER_OR_NUMBER) != 0) {
                cuts.word(start, end);
            }
            start = end;
        }
        return start;
    }
}
