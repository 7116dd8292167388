package dev.bobbin.tasks.text.charset;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;

/** Some bytes as one charset reads them, ready to be judged by any number of languages. */
final class Reading {
    final String text;
    final char[] symbols;

    /** What no language changes: signs, damage, and capitals in odd places. */
    final int commonCost;

    Reading(String text) {
        this.text = text;
        this.symbols = new char[text.length()];
        for (int at = 0; at < symbols.length; at++) {
            symbols[at] = Symbols.of(text.charAt(at));
        }
        int bits = 0;
        for (int at = 0; at < symbols.length; at++) {
            bits += symbols[at] == Symbols.BREAK ? bitsOfSign(at) : bitsOfCase(at);
        }
        this.commonCost = bits * Language.BIT;
    }

    static String decode(byte[] bytes, Charset charset) {
        if (!charset.equals(UTF_8)) {
            return new String(bytes, charset);
        }
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < bytes.length; ) {
            int length = bytes[at] >= 0 ? 1 : Utf8.measure(bytes, at, bytes.length);
            if (length > 0) {
                text.appendCodePoint(length == 1 ? bytes[at] : Utf8.codePointAt(bytes, at));
            } else {
                text.append(length < -1 ? Symbols.CUT_OFF : Symbols.STRAY);
            }
            at += Math.abs(length);
        }
        return text.toString();
    }

    private int bitsOfSign(int at) {
        char sign = text.charAt(at);
        boolean repeated = at > 0 && text.charAt(at - 1) == sign;
        if (repeated && sign == 0) {
            return 0; // A hole in the file
        }
        if (repeated && sign >= 0x2500 && sign < 0x25A0) {
            return 2; // A ruled line
        }
        return Symbols.bitsOfSign(sign)
                + (Symbols.isUsualBeside(sign, isAlphabetic(at - 1), isAlphabetic(at + 1)) ? 0 : 8);
    }

    private int bitsOfCase(int at) {
        if (!isAlphabetic(at - 1)) {
            return isCapital(at) ? 2 : 0;
        }
        if (!isCapital(at - 1)) {
            return isCapital(at) ? 8 : 0;
        }
        boolean inCapitals = isCapital(at - 2);
        return isCapital(at) ? (inCapitals ? 0 : 3) : inCapitals ? 6 : 0;
    }

    private boolean isAlphabetic(int at) {
        return at >= 0 && at < symbols.length && symbols[at] >= 'a';
    }

    private boolean isCapital(int at) {
        return isAlphabetic(at) && symbols[at] != text.charAt(at);
    }
}
