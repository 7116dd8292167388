package dev.bobbin.tasks.text.charset;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The distinct words with non-ASCII bytes in some text: all that tells one ASCII-based charset from another. */
final class Evidence {
    private static final int LONGEST_WORD = 240;
    private static final int LEADING_ASCII = 6;

    /** One character for each byte. A log's repeated line is no more evidence than its first occurrence. */
    private final Set<String> words = new LinkedHashSet<>();

    private int size;

    Evidence add(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (bytes[at] < 0) {
                int start = at;
                while (start > from && at - start < LEADING_ASCII && isInWord(bytes[start - 1])) {
                    start--;
                }
                while (at < to && isInWord(bytes[at])) {
                    at++;
                }
                String word = new String(bytes, start, Math.min(at - start, LONGEST_WORD), ISO_8859_1);
                size += words.add(word) ? word.length() + 1 : 0;
            }
        }
        return this;
    }

    int size() {
        return size;
    }

    /** The words, each followed by a space, in portions that double in size. */
    List<byte[]> portions(int firstBytes) {
        List<byte[]> portions = new ArrayList<>();
        StringBuilder portion = new StringBuilder();
        for (String word : words) {
            if (portion.length() >= (long) firstBytes << portions.size()) {
                portions.add(portion.toString().getBytes(ISO_8859_1));
                portion.setLength(0);
            }
            portion.append(word).append(' ');
        }
        portions.add(portion.toString().getBytes(ISO_8859_1));
        return portions;
    }

    /** The first words, about so many bytes of them. */
    byte[] first(int bytes) {
        return portions(bytes).get(0);
    }

    /** Digits, letters and the signs between them can all be the second half of a character. */
    private static boolean isInWord(byte b) {
        return b < 0 || b >= '@' || (b >= '0' && b <= '9');
    }
}
