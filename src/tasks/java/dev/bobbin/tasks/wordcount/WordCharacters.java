package dev.bobbin.tasks.wordcount;

/** What the tokenizers need to know of a character, remembered because asking the JDK takes several look-ups. */
final class WordCharacters {
    private static final int KNOWN = 1;
    private static final int IN_WORD = 2;
    private static final int HAS_LOWER_CASE = 4;
    private static final int HAN = 8;
    private static final int WORD_TYPES = 1 << Character.UPPERCASE_LETTER
            | 1 << Character.LOWERCASE_LETTER
            | 1 << Character.TITLECASE_LETTER
            | 1 << Character.MODIFIER_LETTER
            | 1 << Character.OTHER_LETTER
            | 1 << Character.NON_SPACING_MARK
            | 1 << Character.ENCLOSING_MARK
            | 1 << Character.COMBINING_SPACING_MARK
            | 1 << Character.DECIMAL_DIGIT_NUMBER
            | 1 << Character.LETTER_NUMBER
            | 1 << Character.OTHER_NUMBER;

    /** Threads that race here write the same value. */
    private static final byte[] TRAITS = new byte[Character.MAX_VALUE + 1];

    private WordCharacters() {}

    static boolean isInWord(int codePoint) {
        return (traits(codePoint) & IN_WORD) != 0;
    }

    static boolean hasLowerCase(int codePoint) {
        return (traits(codePoint) & HAS_LOWER_CASE) != 0;
    }

    static boolean isHan(int codePoint) {
        return (traits(codePoint) & HAN) != 0;
    }

    private static int traits(int codePoint) {
        int traits = codePoint < TRAITS.length ? TRAITS[codePoint] : 0;
        return traits != 0 ? traits : learn(codePoint);
    }

    private static int learn(int codePoint) {
        int traits = KNOWN
                | ((WORD_TYPES >>> Character.getType(codePoint) & 1) != 0 ? IN_WORD : 0)
                | (Character.toLowerCase(codePoint) != codePoint ? HAS_LOWER_CASE : 0)
                | (Character.isIdeographic(codePoint) ? HAN : 0);
        if (codePoint < TRAITS.length) {
            TRAITS[codePoint] = (byte) traits;
        }
        return traits;
    }
}
