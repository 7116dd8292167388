package dev.bobbin.tasks.text.charset;

import dev.bobbin.tasks.text.read.ByteView;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Recognizes UTF-16 and UTF-32 without a byte-order mark. */
final class WideText {
    /** A longer text in either has a control byte somewhere, if only in a space or a line end. */
    private static final int SHORT_BYTES = 200;

    private static final int JUDGED_BYTES = 1024;
    private static final int RARITY = 10 * Language.BIT;

    /** The cost of a character chosen by chance. */
    private static final int NONSENSE = 15 * Language.BIT;

    private WideText() {}

    static @Nullable Charset detect(byte[] head) {
        boolean controls = false;
        for (byte b : head) {
            controls |= BinaryFiles.isOddControl(b);
        }
        if (!controls
                && (head.length > SHORT_BYTES
                        || Utf8Decoder.firstInvalid(new ByteView(head), 0, head.length) == head.length)) {
            return null;
        }
        byte[] judged = Arrays.copyOf(head, Math.min(head.length, JUDGED_BYTES));
        Charset best = null;
        int least = Integer.MAX_VALUE;
        for (Charset wide : Charsets.WIDE) {
            if ((controls || head.length % 2 == 0) && isSound(new String(head, wide))) {
                String text = new String(judged, wide);
                int cost = Languages.costInAny(text) + RARITY;
                boolean textLike =
                        text.indexOf(' ') >= 0 || text.indexOf('\n') >= 0 || cost < RARITY + NONSENSE * text.length();
                if (textLike && cost < least) {
                    best = wide;
                    least = cost;
                }
            }
        }
        if (best == null) {
            return null;
        }
        Charset narrow = CharsetGuess.of(new Evidence().add(judged, 0, judged.length), Collections.emptyList(), 0);
        return least < Languages.costInAny(new String(judged, narrow)) ? best : null;
    }

    /** For a file that {@link #detect} did not take for wide: whether that is beyond doubt. */
    static boolean isRuledOut(byte[] head) {
        int breaks = 0;
        for (byte b : head) {
            if (b == 0) {
                return false;
            }
            breaks += b == ' ' || b == '\n' ? 1 : 0;
        }
        return head.length >= 8 && breaks >= 2;
    }

    /** The last character may have been cut. */
    private static boolean isSound(String text) {
        int[] characters = text.codePoints().toArray();
        int odd = 0;
        for (int at = 0; at < characters.length; at++) {
            int character = characters[at];
            boolean damaged = character == 0xFFFD && (at == 0 || at < characters.length - 1);
            boolean padding = character == 0 && at > 0 && characters[at - 1] == 0;
            int type = Character.getType(character);
            if (damaged
                    || type == Character.PRIVATE_USE
                    || (type == Character.UNASSIGNED && character >> 16 != 1)
                    || (BinaryFiles.isOddControl(character) && !padding)) {
                odd += damaged ? 2 : 1;
            }
        }
        return characters.length > 0 && odd * 12 <= characters.length;
    }
}
