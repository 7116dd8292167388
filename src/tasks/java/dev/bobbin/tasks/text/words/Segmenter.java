package dev.bobbin.tasks.text.words;

import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.words.chinese.ChineseSegmenter;
import java.io.IOException;
import java.util.List;

/** Cuts a run of UTF-8 text into words. One thread uses it at a time. */
public interface Segmenter {
    /** Is told where in the text each word lies. */
    interface Cuts {
        void word(int from, int to) throws IOException;
    }

    Segmenter WHOLE = (text, from, to, cuts) -> cuts.word(from, to);

    void cut(byte[] text, int from, int to, Cuts cuts) throws IOException;

    /** The libraries of {@code chinese} and {@code unicode} are loaded only when they are asked for. */
    @SuppressWarnings("StatementSwitchToExpressionSwitch") // This is Java 8.
    static Segmenter of(Tokenizer tokenizer, List<String> userWords) {
        switch (tokenizer) {
            case WORDS:
                return new ScriptSegmenter(null);
            case CHINESE:
                Segmenter byDictionary = new ScriptSegmenter(new ChineseSegmenter());
                return userWords.isEmpty() ? byDictionary : new UserWords(userWords, byDictionary);
            case UNICODE:
                return new UnicodeSegmenter();
            default:
                return WHOLE;
        }
    }
}
