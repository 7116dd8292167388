package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.charset.Utf8;
import dev.bobbin.tasks.text.read.ByteView;
import dev.bobbin.tasks.text.read.Lanes;
import dev.bobbin.tasks.text.read.TextSink;
import java.io.IOException;

/** Finds where words start and end, 64 bytes at a time: one bit for each byte says whether it is in a word. */
final class WordScanner implements TextSink {
    static final int LONGEST_WORD_BYTES = 16 << 20;

    private static final int CAPACITY = 32 * 1024;
    private static final int GIANT_WORD_BYTES = 256 * 1024;
    private static final int BLOCK = 64;
    private static final int SLACK = BLOCK + WordTable.PADDING;

    private final boolean byWhitespace;
    private final long longestKept;
    private final boolean lowercase;
    private final WordRules rules;
    private final HeapTurns turns;
    private final int[] edges = new int[2 * WordTable.BATCH];
    private ByteView text = new ByteView(new byte[CAPACITY + SLACK]);
    private int size;

    /** The bytes of a separator that reach into the next block. */
    private long overhang;

    WordScanner(CountSpec spec, WordRules rules, HeapTurns turns) {
        this.turns = turns;
        this.byWhitespace = spec.tokenizer == Tokenizer.WHITESPACE;
        this.longestKept = spec.tokenizer == Tokenizer.WORDS ? 4L * spec.maxWordLength + 8 : Long.MAX_VALUE;
        this.lowercase = spec.lowercase;
        this.rules = rules;
    }

    @Override
    public void write(byte[] utf8, int from, int to) throws IOException {
        for (int at = from; at < to; ) {
            int capacity = text.bytes.length - SLACK;
            int count = Math.min(to - at, capacity - size);
            System.arraycopy(utf8, at, text.bytes, size, count);
            at += count;
            size += count;
            if (size == capacity) {
                drain();
            }
        }
    }

    /** Ends the last word. */
    void finish() throws IOException {
        text.bytes[size] = ' ';
        scan(size + 1);
        size = 0;
        if (text.bytes.length > CAPACITY + SLACK) {
            text = new ByteView(new byte[CAPACITY + SLACK]);
        }
    }

    /** Counts the whole words, and keeps the one that may go on. */
    private void drain() throws IOException {
        byte[] bytes = text.bytes;
        int whole = characterStart(size - 1);
        int open = scan(whole);
        if (whole - open > longestKept) {
            // It will be skipped, so its beginning can stand for all of it.
            int cut = characterStart(open + (int) longestKept);
            System.arraycopy(bytes, whole, bytes, cut, size - whole);
            size -= whole - cut;
        } else if (whole - open > LONGEST_WORD_BYTES) {
            throw new WordTooLongException();
        }
        size -= open;
        if (size > GIANT_WORD_BYTES) {
            turns.admitGiantWord();
        }
        int capacity = size < CAPACITY / 2 ? CAPACITY : Math.min(2 * size, LONGEST_WORD_BYTES + 8);
        if (capacity + SLACK != bytes.length) {
            text = new ByteView(new byte[capacity + SLACK]);
        }
        System.arraycopy(bytes, open, text.bytes, 0, size);
    }

    private int characterStart(int position) {
        int at = position;
        while (Utf8.isContinuation(text.bytes[at])) {
            at--;
        }
        return at;
    }

    /** Returns the start of a word that reaches {@code end}, or else {@code end}. */
    private int scan(int end) throws IOException {
        if (lowercase) {
            lowerAscii(end);
        }
        overhang = 0;
        int found = 0;
        long previous = 0;
        for (int block = 0; block < end; block += BLOCK) {
            long present = end - block >= BLOCK ? -1L : (1L << (end - block)) - 1;
            long inWord = byWhitespace ? outsideWhitespace(block) : inWords(block, present);
            found = addEdges((inWord ^ (inWord << 1 | previous)) & present, block, found);
            previous = inWord >>> 63;
            if (found > edges.length - BLOCK || block + BLOCK >= end) {
                int last = edges[Math.max(found - 1, 0)];
                rules.count(text, edges, found / 2);
                edges[0] = last;
                found &= 1;
            }
        }
        return found == 0 ? end : edges[0];
    }

    private int addEdges(long changes, int block, int found) {
        int count = found;
        for (long left = changes; left != 0; left &= left - 1) {
            edges[count++] = block + Long.numberOfTrailingZeros(left);
        }
        return count;
    }

    private long outsideWhitespace(int block) {
        long whitespace = 0;
        for (int at = 0; at < BLOCK; at += 8) {
            long lanes = text.getLong(block + at);
            // As in Java's StringTokenizer, the vertical tab is not whitespace.
            long controls = Lanes.between(lanes, '\t', '\n') | Lanes.between(lanes, '\f', '\r');
            whitespace |= Lanes.gather(controls | Lanes.between(lanes, ' ', ' ')) << at;
        }
        return ~whitespace;
    }

    private long inWords(int block, long present) {
        long inWord = 0;
        long seen = 0;
        for (int at = 0; at < BLOCK; at += 8) {
            long lanes = text.getLong(block + at);
            long ascii = Lanes.between(lanes | 0x2020202020202020L, 'a', 'z') | Lanes.between(lanes, '0', '9');
            inWord |= Lanes.gather(ascii | (lanes & Lanes.TOP_BITS)) << at;
            seen |= lanes;
        }
        return (seen & Lanes.TOP_BITS) == 0 ? inWord : inWord & ~otherSeparators(block, present);
    }

    private long otherSeparators(int block, long present) {
        long leads = 0;
        for (int at = 0; at < BLOCK; at += 8) {
            long lanes = text.getLong(block + at);
            leads |= Lanes.gather(lanes & lanes << 1 & Lanes.TOP_BITS) << at;
        }
        byte[] bytes = text.bytes;
        long separators = overhang;
        overhang = 0;
        for (leads &= present; leads != 0; leads &= leads - 1) {
            int at = Long.numberOfTrailingZeros(leads);
            if (!WordCharacters.isInWord(Utf8.codePointAt(bytes, block + at))) {
                long character = (1L << Utf8.length(bytes[block + at])) - 1;
                separators |= character << at;
                overhang = character >>> 1 >>> (63 - at);
            }
        }
        return separators;
    }

    private void lowerAscii(int end) {
        for (int at = 0; at < end; at += 8) {
            long lanes = text.getLong(at);
            text.putLong(at, lanes | Lanes.between(lanes, 'A', 'Z') >>> 2);
        }
    }

    static final class WordTooLongException extends IOException {}
}
