package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.charset.Utf8;
import dev.bobbin.tasks.text.read.ByteView;
import dev.bobbin.tasks.text.read.Lanes;
import dev.bobbin.tasks.text.read.TextSink;
import dev.bobbin.tasks.text.words.WordCharacters;
import java.io.IOException;

/** Finds where words start and end, 64 bytes at a time: one bit for each byte says whether it is in a word. */
final class WordScanner implements TextSink {
    static final int LONGEST_WORD_BYTES = 16 << 20;

    private static final int CAPACITY = 32 * 1024;
    private static final int GIANT_WORD_BYTES = 256 * 1024;
    private static final int BLOCK = 64;
    private static final int SLACK = BLOCK + WordTable.PADDING;

    /** Waits until the heap has room for a word of megabytes. */
    interface GiantWords {
        void admit() throws IOException;
    }

    private final Tokenizer tokenizer;
    /** The trait of the characters beyond ASCII that runs are made of. */
    private final int inRun;

    private final boolean lowercase;
    private final WordRules rules;
    private final GiantWords giantWords;
    private final int[] edges = new int[2 * WordTable.BATCH];
    private ByteView text = new ByteView(new byte[CAPACITY + SLACK]);
    private int size;

    /** The bytes of a separator that reach into the next block. */
    private long overhang;

    /** Of the characters beyond ASCII in the last block. */
    private int blockTraits;

    WordScanner(CountSpec spec, WordRules rules, GiantWords giantWords) {
        this.giantWords = giantWords;
        this.tokenizer = spec.tokenizer;
        this.inRun = tokenizer == Tokenizer.UNICODE ? WordCharacters.IN_PHRASE : WordCharacters.IN_WORD;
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
        int whole = Utf8.start(bytes, size - 1);
        int open = scan(whole);
        int cut = rules.standInFor(bytes, open, whole);
        if (cut < whole) {
            // It will be skipped, so its beginning can stand for all of it.
            System.arraycopy(bytes, whole, bytes, cut, size - whole);
            size -= whole - cut;
        } else if (whole - open > LONGEST_WORD_BYTES) {
            throw new WordTooLongException();
        }
        size -= open;
        if (size > GIANT_WORD_BYTES) {
            giantWords.admit();
        }
        int capacity = size < CAPACITY / 2 ? CAPACITY : Math.min(2 * size, LONGEST_WORD_BYTES + 8);
        if (capacity + SLACK != bytes.length) {
            text = new ByteView(new byte[capacity + SLACK]);
        }
        System.arraycopy(bytes, open, text.bytes, 0, size);
    }

    /** Returns the start of a word that reaches {@code end}, or else {@code end}. */
    private int scan(int end) throws IOException {
        if (lowercase) {
            lowerAscii(end);
        }
        overhang = 0;
        int found = 0;
        int traits = 0;
        long previous = 0;
        for (int block = 0; block < end; block += BLOCK) {
            long present = end - block >= BLOCK ? -1L : (1L << (end - block)) - 1;
            blockTraits = 0;
            long inWord =
                    tokenizer == Tokenizer.WHITESPACE ? outsideWhitespace(block, present) : inWords(block, present);
            traits |= blockTraits;
            found = addEdges((inWord ^ (inWord << 1 | previous)) & present, block, found);
            previous = inWord >>> 63;
            if (found > edges.length - BLOCK || block + BLOCK >= end) {
                int last = edges[Math.max(found - 1, 0)];
                rules.count(text, edges, found / 2, traits);
                edges[0] = last;
                found &= 1;
                traits = found == 1 && last < block ? traits : blockTraits;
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

    private long outsideWhitespace(int block, long present) {
        long whitespace = 0;
        long seen = 0;
        for (int at = 0; at < BLOCK; at += 8) {
            long lanes = text.getLong(block + at);
            // As in Java's StringTokenizer, the vertical tab is not whitespace.
            long controls = Lanes.between(lanes, '\t', '\n') | Lanes.between(lanes, '\f', '\r');
            whitespace |= Lanes.gather(controls | Lanes.between(lanes, ' ', ' ')) << at;
            seen |= lanes;
        }
        if (lowercase && (seen & Lanes.TOP_BITS) != 0) {
            // Only to learn whether there are capitals beyond ASCII.
            otherSeparators(block, present);
        }
        return ~whitespace;
    }

    private long inWords(int block, long present) {
        long inWord = 0;
        long seen = 0;
        for (int at = 0; at < BLOCK; at += 8) {
            long lanes = text.getLong(block + at);
            inWord |= Lanes.gather(Lanes.alphanumericOrForeign(lanes)) << at;
            seen |= lanes;
        }
        if (tokenizer == Tokenizer.UNICODE) {
            inWord |= linkingSigns(block);
        }
        return (seen & Lanes.TOP_BITS) == 0 ? inWord : inWord & ~otherSeparators(block, present);
    }

    /** The signs of ASCII that the Unicode standard keeps inside some words, as in don't and 3.14. */
    private long linkingSigns(int block) {
        long signs = 0;
        for (int at = 0; at < BLOCK; at += 8) {
            long lanes = text.getLong(block + at);
            long quotes = Lanes.equalTo(lanes, '"') | Lanes.equalTo(lanes, '\'');
            long stops = Lanes.equalTo(lanes, '.') | Lanes.equalTo(lanes, ',') | Lanes.between(lanes, ':', ';');
            signs |= Lanes.gather(quotes | stops | Lanes.equalTo(lanes, '_')) << at;
        }
        return signs;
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
        int met = 0;
        for (leads &= present; leads != 0; leads &= leads - 1) {
            int at = Long.numberOfTrailingZeros(leads);
            int traits = WordCharacters.traits(Utf8.codePointAt(bytes, block + at));
            met |= traits;
            if ((traits & inRun) == 0) {
                long character = (1L << Utf8.length(bytes[block + at])) - 1;
                separators |= character << at;
                overhang = character >>> 1 >>> (63 - at);
            }
        }
        blockTraits = met;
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
