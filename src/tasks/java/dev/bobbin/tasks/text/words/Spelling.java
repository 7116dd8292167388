package dev.bobbin.tasks.text.words;

import dev.bobbin.tasks.protocol.Tokenizer;
import java.text.Normalizer;
import java.util.Locale;

/** Gives all the ways of typing a word the one spelling under which it is counted. */
public final class Spelling {
    /** No writing piles so many on one letter, and putting them in order would take the square of their number. */
    private static final int MOST_MARKS = 256;

    private final boolean asWritten;
    private final boolean lowercase;

    public Spelling(Tokenizer tokenizer, boolean lowercase) {
        this.asWritten = tokenizer == Tokenizer.WHITESPACE;
        this.lowercase = lowercase;
    }

    /** Text that has none of these {@link WordCharacters traits} is spelled as it should be. */
    public int affectedTraits() {
        return (lowercase ? WordCharacters.HAS_LOWER_CASE : 0)
                | (asWritten ? 0 : WordCharacters.MAY_COMPOSE | WordCharacters.INVISIBLE);
    }

    public String of(String text) {
        String cased = lowercase ? text.toLowerCase(Locale.ROOT) : text;
        if (asWritten) {
            return cased;
        }
        StringBuilder visible = new StringBuilder(cased.length());
        for (int at = 0, marks = 0; at < cased.length(); at += Character.charCount(cased.codePointAt(at))) {
            int traits = WordCharacters.traits(cased.codePointAt(at));
            if ((traits & WordCharacters.INVISIBLE) == 0) {
                marks = (traits & WordCharacters.MAY_COMPOSE) == 0 ? 0 : marks + 1;
                visible.appendCodePoint(cased.codePointAt(at));
                if (marks > MOST_MARKS && (traits & WordCharacters.LETTER_OR_NUMBER) == 0) {
                    return cased;
                }
            }
        }
        return Normalizer.normalize(visible, Normalizer.Form.NFC);
    }
}
