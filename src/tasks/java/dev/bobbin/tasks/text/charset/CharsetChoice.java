package dev.bobbin.tasks.text.charset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.text.read.ByteView;
import dev.bobbin.tasks.text.read.Lines;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The charsets of one section: UTF-8, one legacy charset, or lines of each. It learns as the section is read. */
public final class CharsetChoice {
    /** With less, other parts of the file are consulted. */
    private static final int AMPLE_BYTES = 512;

    /** Bits of head start for UTF-8: where all is valid, and for damage in a file that has other UTF-8. */
    private static final int ALL_VALID = 18;

    private static final int OTHER_LINES_VALID = 10;

    /** Bits by which a valid line must read better as UTF-8, in a file that has shown no UTF-8 so far. */
    private static final int FIRST_UTF8_LINE = 16;

    private static final int JUDGED_BYTES = 256;

    private final List<String> preferred;
    private final Supplier<byte[]> elsewhere;
    private @Nullable Candidate legacy;
    private boolean hasUtf8;

    /** {@code elsewhere} gives whole lines from fixed places in the file. */
    public CharsetChoice(List<String> preferred, Supplier<byte[]> elsewhere) {
        this.preferred = preferred;
        this.elsewhere = elsewhere;
    }

    public void markedAsUtf8() {
        hasUtf8 = true;
    }

    boolean hasUtf8() {
        return hasUtf8;
    }

    @Nullable
    Charset legacy() {
        return legacy == null ? null : legacy.charset;
    }

    /** Afterwards there is a legacy charset, or these lines are all UTF-8. */
    void learnFrom(byte[] lines, int from, int to) throws IOException {
        if (Utf8Decoder.firstInvalid(new ByteView(lines), from, to) == to
                && (hasUtf8 || Utf8Likeness.of(lines, from, to) == Utf8Likeness.CERTAIN)) {
            hasUtf8 = true;
            return;
        }
        Sorted sorted = new Sorted();
        Lines.forEach(lines, from, to, sorted::add);
        if (sorted.invalid.size() < AMPLE_BYTES) {
            byte[] more = elsewhere.get();
            Lines.forEach(more, 0, more.length, sorted::add);
        }
        byte[] validBytes = sorted.valid.toByteArray();
        Evidence valid = new Evidence().add(validBytes, 0, validBytes.length);
        hasUtf8 |= sorted.certain;
        Charset charset;
        if (sorted.invalid.size() > 0) {
            charset = CharsetGuess.of(
                    sorted.invalid, preferred, hasUtf8 || isUtf8(valid, validBytes) ? OTHER_LINES_VALID : 0);
        } else {
            charset = hasUtf8 || isUtf8(valid, validBytes) ? UTF_8 : CharsetGuess.of(valid, preferred, ALL_VALID);
        }
        if (charset.equals(UTF_8)) {
            hasUtf8 = true;
        } else {
            legacy = Candidate.of(charset);
            hasUtf8 |= sorted.invalid.size() > 0 && readsBetterAsUtf8(legacy, valid.first(8 * JUDGED_BYTES), 4);
        }
    }

    /** For a line with non-ASCII bytes. */
    boolean isUtf8(byte[] bytes, int from, int to) {
        if (legacy == null) {
            return true;
        }
        Utf8Likeness likeness = Utf8Likeness.of(bytes, from, to);
        if (likeness == Utf8Likeness.UNLIKE || (likeness == Utf8Likeness.DAMAGED && !hasUtf8)) {
            return false;
        }
        hasUtf8 |= likeness == Utf8Likeness.CERTAIN;
        return likeness == Utf8Likeness.CERTAIN
                || readsBetterAsUtf8(
                        legacy, new Evidence().add(bytes, from, to).first(JUDGED_BYTES), hasUtf8 ? 0 : FIRST_UTF8_LINE);
    }

    private boolean isUtf8(Evidence valid, byte[] bytes) {
        return valid.size() > 0
                && (Utf8Likeness.of(bytes, 0, bytes.length) == Utf8Likeness.CERTAIN
                        || CharsetGuess.of(valid, preferred, ALL_VALID).equals(UTF_8));
    }

    private static boolean readsBetterAsUtf8(Candidate rival, byte[] words, int bits) {
        return Candidate.of(UTF_8).cost(words) + bits * Language.BIT < rival.cost(words);
    }

    /** Lines, by how much they look like UTF-8. */
    private static final class Sorted {
        private final ByteArrayOutputStream valid = new ByteArrayOutputStream();
        private final Evidence invalid = new Evidence();
        private boolean certain;

        void add(byte[] bytes, int from, int to) {
            Utf8Likeness likeness = Utf8Likeness.of(bytes, from, to);
            if (likeness == Utf8Likeness.CERTAIN) {
                certain = true;
            } else if (likeness == Utf8Likeness.VALID) {
                valid.write(bytes, from, to - from);
                valid.write(' ');
            } else {
                invalid.add(bytes, from, to);
            }
        }
    }
}
