package dev.bobbin.tasks.text.charset;

/** How the language models see a character, and what the characters that belong to no language cost. */
public final class Symbols {
    /** Anything that ends a word. */
    public static final char BREAK = '_';

    /** Stands for the first bytes of a UTF-8 character whose last is missing. */
    static final char CUT_OFF = '\uFDD0';

    /** Stands for one byte that is out of place in UTF-8. */
    static final char STRAY = '\uFDD1';

    private static final String JOINING = "’–—\u00AD·´…\u00A0°";
    private static final String OPENING = "‘“”„‚«»‹¿¡•µ" + CUT_OFF;
    private static final String CLOSING = "‘“”«»›©®™²³ªº،؛؟" + CUT_OFF + STRAY;
    private static final String COMMON = JOINING + "‘“”„«»€£©®™•§¿¡×±№²³";
    private static final String OCCASIONAL = "‚‹›¢¥¼½¾¹÷¶†‰₪₫฿―−→←★☆○●◆■□△▲※℃①②③─│،؛؟\u200E\u200F";

    private Symbols() {}

    /** A letter in lower case, a capital that names a large script, or {@link #BREAK}. */
    public static char of(char c) {
        if (c < 0x80) {
            return (c | 0x20) >= 'a' && (c | 0x20) <= 'z' ? (char) (c | 0x20) : BREAK;
        }
        if (c >= 0x3000) {
            return eastAsian(c);
        }
        int type = Character.getType(c);
        boolean letter =
                Character.isLetter(c) || type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
        return letter && c != 'ª' && c != 'º' && c != 'µ' ? Character.toLowerCase(c) : BREAK;
    }

    /** Whether the symbol stands for many characters, each with a further cost of its own. */
    public static boolean isScript(char symbol) {
        return symbol >= 'A' && symbol <= 'Z';
    }

    /** The bits that a character whose symbol is {@link #BREAK} costs. */
    static int bitsOfSign(char c) {
        if (c < 0x80) {
            return c == ' ' || c == '\n' ? 0 : BinaryFiles.isOddControl(c) || c == 0x7F ? 12 : 4;
        }
        if (c == CUT_OFF || c == STRAY) {
            return c == CUT_OFF ? 9 : 16;
        }
        if (COMMON.indexOf(c) >= 0) {
            return 7;
        }
        if (OCCASIONAL.indexOf(c) >= 0 || c == 'ª' || c == 'º' || c == 'µ') {
            return 10;
        }
        if (Character.isSurrogate(c)) {
            return 10;
        }
        int type = Character.getType(c);
        return c == '\uFFFD'
                        || type == Character.CONTROL
                        || type == Character.PRIVATE_USE
                        || type == Character.UNASSIGNED
                ? 30
                : 15;
    }

    static boolean isUsualBeside(char sign, boolean letterBefore, boolean letterAfter) {
        if (sign < 0x80 || JOINING.indexOf(sign) >= 0) {
            return sign != '’' || letterBefore || !letterAfter;
        }
        if (letterAfter) {
            return !letterBefore && OPENING.indexOf(sign) >= 0;
        }
        return !letterBefore || CLOSING.indexOf(sign) >= 0;
    }

    private static char eastAsian(char c) {
        if (c <= 0x303F || (c >= 0xFF01 && c <= 0xFF60)) {
            return 'P'; // Punctuation and full-width forms
        } else if (c <= 0x309F) {
            return 'I'; // Hiragana
        } else if (c <= 0x30FF) {
            return 'K'; // Katakana
        } else if ((c >= 0x3400 && c <= 0x9FFF) || (c >= 0xF900 && c <= 0xFAFF)) {
            return 'H'; // Han
        } else if (c >= 0xAC00 && c <= 0xD7A3) {
            return 'G'; // Hangul
        }
        return c >= 0xFF61 && c <= 0xFF9F ? 'W' : BREAK; // Half-width katakana
    }
}
