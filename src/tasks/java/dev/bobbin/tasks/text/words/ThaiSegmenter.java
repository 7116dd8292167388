package dev.bobbin.tasks.text.words;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.protocol.TaskException;
import java.io.IOException;
import java.text.BreakIterator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Cuts Thai with the dictionary that comes with Java. */
final class ThaiSegmenter implements Segmenter {
    private static final int BYTES_OF_A_LETTER = 3;

    private @Nullable BreakIterator boundaries;

    @Override
    public void cut(byte[] text, int from, int to, Cuts cuts) throws IOException {
        if (boundaries == null) {
            boundaries = withDictionary();
        }
        boundaries.setText(new String(text, from, to - from, UTF_8));
        for (int start = 0, end = boundaries.next(); end != BreakIterator.DONE; start = end, end = boundaries.next()) {
            cuts.word(from + BYTES_OF_A_LETTER * start, from + BYTES_OF_A_LETTER * end);
        }
    }

    /** Without its dictionary Java would leave each sentence whole, and say nothing. */
    private static BreakIterator withDictionary() throws TaskException {
        BreakIterator boundaries = BreakIterator.getWordInstance(Locale.forLanguageTag("th"));
        String twoWords = "คนกิน";
        boundaries.setText(twoWords);
        if (boundaries.next() == twoWords.length()) {
            throw new TaskException(
                    "TASK_FAILED",
                    "The input holds Thai, and the Java that runs the job lacks its Thai dictionary (jdk.localedata)."
                            + " Use the unicode tokenizer, which brings its own.");
        }
        return boundaries;
    }
}
