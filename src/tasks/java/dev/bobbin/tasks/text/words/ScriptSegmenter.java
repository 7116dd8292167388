package dev.bobbin.tasks.text.words;

import dev.bobbin.tasks.text.charset.Utf8;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Hands each stretch of Thai, and perhaps of Chinese, to its dictionary. Any other stretch of a run is one word. */
final class ScriptSegmenter implements Segmenter {
    /** A dictionary weighs all of its input at once. Real clauses are far shorter. */
    private static final int LONGEST_CLAUSE_BYTES = 6 * 1024;

    private final Segmenter thai = new ThaiSegmenter();
    private final Segmenter chinese;
    private final int scripts;

    ScriptSegmenter(@Nullable Segmenter chinese) {
        this.chinese = chinese == null ? WHOLE : chinese;
        this.scripts = WordCharacters.THAI | (chinese == null ? 0 : WordCharacters.HAN);
    }

    @Override
    public void cut(byte[] text, int from, int to, Cuts cuts) throws IOException {
        for (int start = from, end = from; start < to; start = end) {
            int script = WordCharacters.traitsAt(text, start) & scripts;
            int limit = script == 0 ? to : Math.min(to, start + LONGEST_CLAUSE_BYTES);
            do {
                end = Utf8.next(text, end);
            } while (end < limit && (WordCharacters.traitsAt(text, end) & scripts) == script);
            (script == 0 ? WHOLE : script == WordCharacters.THAI ? thai : chinese).cut(text, start, end, cuts);
        }
    }
}
