package dev.bobbin.tasks.wordcount;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.charset.Utf8;
import dev.bobbin.tasks.text.read.ByteView;
import dev.bobbin.tasks.text.words.Segmenter;
import dev.bobbin.tasks.text.words.Spelling;
import dev.bobbin.tasks.text.words.WordCharacters;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Applies the request's options to the runs that the scanner found, and counts what remains. Runs that may need
 * respelling or cutting are first counted as they are, so that each distinct one is worked on only once.
 */
final class WordRules implements AutoCloseable {
    private static final long MOST_RAW_BYTES = 64 << 20;
    /** A composed character stands for at most so many. */
    private static final int LONGEST_DECOMPOSITION = 4;
    /** The stroke of a decomposed sign such as ≠. */
    private static final int STROKE = 0x338;

    private final WordTable table;
    private final WordQueue settled;
    private final Tokenizer tokenizer;
    private final int maxLength;
    private final Spelling spelling;
    private final Segmenter segmenter;
    private final int cutTraits;
    private final int laboriousTraits;
    private @Nullable WordTable rawRuns;
    private long skipped;

    WordRules(CountSpec spec, WordTable table) {
        this.table = table;
        this.settled = new WordQueue(table);
        this.tokenizer = spec.tokenizer;
        boolean byWhitespace = tokenizer == Tokenizer.WHITESPACE;
        this.maxLength = byWhitespace ? Integer.MAX_VALUE : spec.maxWordLength;
        this.spelling = new Spelling(tokenizer, spec.lowercase);
        this.segmenter = Segmenter.of(
                tokenizer, spec.userWords.stream().map(spelling::of).collect(Collectors.toList()));
        this.cutTraits = WordCharacters.THAI | (tokenizer == Tokenizer.CHINESE ? WordCharacters.HAN : 0);
        this.laboriousTraits = spelling.affectedTraits() | (byWhitespace ? 0 : cutTraits | WordCharacters.JOINER);
    }

    /**
     * ASCII is already in lower case if that was asked for. Overwrites {@code edges}.
     *
     * @param traits at least those of the runs' characters beyond ASCII
     */
    void count(ByteView text, int[] edges, int runs, int traits) throws IOException {
        if ((traits & laboriousTraits) == 0 && tokenizer != Tokenizer.UNICODE) {
            table.addAll(text, edges, maxLength == Integer.MAX_VALUE ? runs : dropLong(text.bytes, edges, runs));
            return;
        }
        if (rawRuns == null) {
            rawRuns = new WordTable(new TableMemory(MOST_RAW_BYTES), this::settle);
        }
        rawRuns.addAll(text, edges, runs);
    }

    /** Where a run that is sure to be skipped can be cut off so that it still is; otherwise its end. */
    int standInFor(byte[] text, int from, int to) {
        if (tokenizer == Tokenizer.WHITESPACE
                || tokenizer == Tokenizer.UNICODE
                || to - from <= maxLength
                || (WordCharacters.traitsIn(text, from, to) & cutTraits) != 0) {
            return to;
        }
        int at = from;
        for (int left = LONGEST_DECOMPOSITION * (maxLength + 1); left > 0 && at < to; at = Utf8.next(text, at)) {
            left -= (WordCharacters.traitsAt(text, at) & WordCharacters.LETTER_OR_NUMBER) == 0 ? 0 : 1;
        }
        return at;
    }

    /** Counts what is still held back. Returns the number of words that were too long. */
    long finish() throws IOException {
        if (rawRuns != null) {
            settle(rawRuns.takeWords());
            settled.flush();
            close();
        }
        return skipped;
    }

    @Override
    public void close() {
        if (rawRuns != null) {
            rawRuns.close();
            rawRuns = null;
        }
    }

    /** Moves the runs that are short enough to the front. */
    private int dropLong(byte[] text, int[] edges, int runs) {
        int first = 0;
        while (first < runs && edges[2 * first + 1] - edges[2 * first] <= maxLength) {
            first++;
        }
        int kept = 2 * first;
        for (int run = first; run < runs; run++) {
            int start = edges[2 * run];
            int end = edges[2 * run + 1];
            if (isTooLong(text, start, end)) {
                skipped++;
            } else {
                edges[kept++] = start;
                edges[kept++] = end;
            }
        }
        return kept / 2;
    }

    private void settle(TableCursor run) throws IOException {
        while (run.next()) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("Stopped while cutting words");
            }
            int traits = WordCharacters.traitsIn(run.bytes, run.start, run.start + run.length);
            boolean trims = tokenizer != Tokenizer.WHITESPACE
                    && (traits & (WordCharacters.JOINER | WordCharacters.MAY_COMPOSE)) != 0;
            if ((traits & spelling.affectedTraits()) == 0) {
                cut(run.bytes, run.start, run.start + run.length, trims, run.count);
            } else {
                byte[] respelled = spelling.of(new String(run.bytes, run.start, run.length, UTF_8))
                        .getBytes(UTF_8);
                cut(
                        Arrays.copyOf(respelled, respelled.length + WordTable.PADDING),
                        0,
                        respelled.length,
                        trims,
                        run.count);
            }
        }
    }

    private void cut(byte[] text, int from, int to, boolean trims, long count) throws IOException {
        segmenter.cut(text, from, to, (start, end) -> countWord(text, start, end, trims, count));
    }

    private void countWord(byte[] text, int from, int to, boolean trims, long count) throws IOException {
        int start = from;
        int end = to;
        while (trims && start < end && (isJoiner(text, start) || Utf8.characterAt(text, start) == STROKE)) {
            start = Utf8.next(text, start);
        }
        while (trims && start < end && isJoiner(text, Utf8.start(text, end - 1))) {
            end = Utf8.start(text, end - 1);
        }
        if (isTooLong(text, start, end)) {
            skipped += count;
        } else if (start < end) {
            settled.add(text, start, end - start, count);
        }
    }

    private static boolean isJoiner(byte[] text, int at) {
        return (WordCharacters.traitsAt(text, at) & WordCharacters.JOINER) != 0;
    }

    private boolean isTooLong(byte[] text, int start, int end) {
        return end - start > maxLength && codePoints(text, start, end) > maxLength;
    }

    private static int codePoints(byte[] text, int start, int end) {
        int count = 0;
        for (int at = start; at < end; at++) {
            count += Utf8.isContinuation(text[at]) ? 0 : 1;
        }
        return count;
    }
}
