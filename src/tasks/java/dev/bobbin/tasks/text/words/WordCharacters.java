package dev.bobbin.tasks.text.words;

import dev.bobbin.tasks.text.charset.Utf8;
import java.text.Normalizer;

/** What the tokenizers need to know of a character, remembered because asking the JDK takes several look-ups. */
public final class WordCharacters {
    public static final int IN_WORD = 1;
    /** It is not one of the spaces and stops at which the Unicode standard always ends a word. */
    public static final int IN_PHRASE = 1 << 1;

    public static final int HAS_LOWER_CASE = 1 << 2;
    public static final int HAN = 1 << 3;
    public static final int THAI = 1 << 4;
    /** Text that holds it may not be in Unicode's composed form, NFC. */
    public static final int MAY_COMPOSE = 1 << 5;
    /** It is only a hint on how to show a word, and is dropped. */
    public static final int INVISIBLE = 1 << 6;
    /** It is part of a word's spelling, but only between two other characters of the word. */
    public static final int JOINER = 1 << 7;

    public static final int LETTER_OR_NUMBER = 1 << 8;
    private static final int KNOWN = 1 << 9;

    private static final int MARK_TYPES =
            1 << Character.NON_SPACING_MARK | 1 << Character.ENCLOSING_MARK | 1 << Character.COMBINING_SPACING_MARK;
    private static final int LETTER_AND_NUMBER_TYPES = 1 << Character.UPPERCASE_LETTER
            | 1 << Character.LOWERCASE_LETTER
            | 1 << Character.TITLECASE_LETTER
            | 1 << Character.MODIFIER_LETTER
            | 1 << Character.OTHER_LETTER
            | 1 << Character.DECIMAL_DIGIT_NUMBER
            | 1 << Character.LETTER_NUMBER
            | 1 << Character.OTHER_NUMBER;

    /** Up to the last plane of ideographs. Threads that race here write the same value. */
    private static final char[] TRAITS = new char[0x30000];

    private WordCharacters() {}

    public static int traits(int codePoint) {
        int traits = codePoint < TRAITS.length ? TRAITS[codePoint] : 0;
        return traits != 0 ? traits : learn(codePoint);
    }

    /** Of the character that starts at this byte of UTF-8. */
    public static int traitsAt(byte[] text, int at) {
        return traits(Utf8.characterAt(text, at));
    }

    /** Those that any character of the text has. */
    public static int traitsIn(byte[] text, int from, int to) {
        int traits = 0;
        for (int at = from; at < to; at = Utf8.next(text, at)) {
            traits |= traitsAt(text, at);
        }
        return traits;
    }

    private static int learn(int codePoint) {
        int type = 1 << Character.getType(codePoint);
        int traits = KNOWN | (endsPhrase(codePoint) ? 0 : IN_PHRASE);
        if (isInvisible(codePoint)) {
            traits |= IN_WORD | INVISIBLE;
        } else if (setsDirection(codePoint)) {
            // It ends a run of letters, but Unicode's word boundaries would leave it attached.
            traits |= INVISIBLE;
        } else if (codePoint == 0x200C || codePoint == 0x200D || codePoint == 0x180E) {
            traits |= IN_WORD | JOINER;
        } else if ((type & MARK_TYPES) != 0) {
            traits |= IN_WORD | MAY_COMPOSE;
        } else if ((type & LETTER_AND_NUMBER_TYPES) != 0) {
            traits |= IN_WORD | LETTER_OR_NUMBER | (mayCompose(codePoint) ? MAY_COMPOSE : 0);
        }
        traits |= (Character.toLowerCase(codePoint) != codePoint ? HAS_LOWER_CASE : 0)
                | (Character.isIdeographic(codePoint) ? HAN : 0)
                | (codePoint >= 0x0E01 && codePoint <= 0x0E4E && (traits & IN_WORD) != 0 ? THAI : 0);
        if (codePoint < TRAITS.length) {
            TRAITS[codePoint] = (char) traits;
        }
        return traits;
    }

    /** The soft hyphen, the word joiner, and the selectors of an emoji's or an ideograph's shape. */
    private static boolean isInvisible(int codePoint) {
        return codePoint == 0xAD
                || codePoint == 0x2060
                || (codePoint >= 0xFE00 && codePoint <= 0xFE0F)
                || (codePoint >= 0xE0100 && codePoint <= 0xE01EF);
    }

    /** With the byte-order mark, which is found inside files that were joined. */
    private static boolean setsDirection(int codePoint) {
        return codePoint == 0x200E
                || codePoint == 0x200F
                || codePoint == 0x061C
                || codePoint == 0xFEFF
                || (codePoint >= 0x202A && codePoint <= 0x202E)
                || (codePoint >= 0x2066 && codePoint <= 0x2069);
    }

    /** Of all letters, only the vowels and finals of a decomposed Korean syllable join the one before them. */
    private static boolean mayCompose(int letter) {
        return (letter >= 0x1161 && letter <= 0x11C2)
                || (letter >= 0x300
                        && !Normalizer.isNormalized(new String(Character.toChars(letter)), Normalizer.Form.NFC));
    }

    private static boolean endsPhrase(int codePoint) {
        return Character.isWhitespace(codePoint) || codePoint == '、' || codePoint == '。';
    }
}
