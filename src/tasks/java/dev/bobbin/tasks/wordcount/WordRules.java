package dev.bobbin.tasks.wordcount;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.charset.Utf8;
import dev.bobbin.tasks.text.read.ByteView;
import java.io.IOException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Applies the request's options to the runs that the scanner found, and counts what remains. */
final class WordRules {
    private final WordTable table;
    private final int maxLength;
    private final boolean lowercase;
    private final @Nullable ChineseSegmenter segmenter;
    private ByteView scratch = new ByteView(new byte[256]);
    private long skipped;

    WordRules(CountSpec spec, WordTable table) {
        this.table = table;
        this.maxLength = spec.tokenizer == Tokenizer.WHITESPACE ? Integer.MAX_VALUE : spec.maxWordLength;
        this.lowercase = spec.lowercase;
        this.segmenter = spec.tokenizer == Tokenizer.CHINESE ? new ChineseSegmenter() : null;
    }

    /** ASCII is already in lower case if that was asked for. Overwrites {@code edges}. */
    void count(ByteView text, int[] edges, int runs) throws IOException {
        boolean plain = segmenter == null && !lowercase;
        table.addAll(
                text, edges, plain && maxLength == Integer.MAX_VALUE ? runs : filter(text.bytes, edges, runs, plain));
    }

    long skipped() {
        return skipped;
    }

    /** Deals with the runs that are not words as they stand, and moves the others to the front. */
    private int filter(byte[] text, int[] edges, int runs, boolean plain) throws IOException {
        int kept = 0;
        for (int run = 0; run < runs; run++) {
            int start = edges[2 * run];
            int end = edges[2 * run + 1];
            if (!plain && needsRewriting(text, start, end)) {
                rewrite(new String(text, start, end - start, UTF_8));
            } else if (end - start > maxLength && codePoints(text, start, end) > maxLength) {
                skipped++;
            } else {
                edges[kept++] = start;
                edges[kept++] = end;
            }
        }
        return kept / 2;
    }

    private boolean needsRewriting(byte[] text, int start, int end) {
        for (int at = start; at < end; at++) {
            if (text[at] < 0 && !Utf8.isContinuation(text[at])) {
                int codePoint = Utf8.codePointAt(text, at);
                if ((lowercase && WordCharacters.hasLowerCase(codePoint))
                        || (segmenter != null && WordCharacters.isHan(codePoint))) {
                    return true;
                }
            }
        }
        return false;
    }

    private void rewrite(String run) throws IOException {
        if (segmenter == null) {
            countWord(run);
        } else {
            segmenter.cut(run, this::countWord);
        }
    }

    private void countWord(String word) throws IOException {
        if (word.codePointCount(0, word.length()) > maxLength) {
            skipped++;
            return;
        }
        byte[] bytes = (lowercase ? word.toLowerCase(Locale.ROOT) : word).getBytes(UTF_8);
        if (scratch.bytes.length < bytes.length + WordTable.PADDING) {
            scratch = new ByteView(new byte[bytes.length + WordTable.PADDING]);
        }
        System.arraycopy(bytes, 0, scratch.bytes, 0, bytes.length);
        table.add(scratch, 0, bytes.length, 1);
    }

    private static int codePoints(byte[] text, int start, int end) {
        int count = 0;
        for (int at = start; at < end; at++) {
            count += Utf8.isContinuation(text[at]) ? 0 : 1;
        }
        return count;
    }
}
