package dev.bobbin.tasks.text.words.chinese;

/** The words of two or more characters, as a hash table from a prefix and its next character to the longer prefix. */
final class WordTrie {
    static final int ABSENT = -1;
    /** Flags, which lie above a node's cost. */
    static final int GOES_ON = 1 << 16;

    static final int HAS_SUFFIX = 1 << 17;
    static final int SURNAME = 1 << 18;

    private static final int BITS = 18;
    private static final int SLOTS = 1 << BITS;
    private static final int VALUE_BITS = 24;

    private final long[] slots = new long[SLOTS];

    /** The node of a word's first character. */
    static int root(char first) {
        return SLOTS + first;
    }

    static int cost(int value) {
        return value & 0xFFFF;
    }

    int next(int node, char character) {
        int slot = find(node, character);
        return slots[slot] == 0 ? ABSENT : slot;
    }

    /** Only brings the place where {@link #next} will look into the processor's cache. */
    long fetch(int node, char character) {
        return slots[home(key(node, character))];
    }

    int value(int node) {
        return (int) slots[node] & ((1 << VALUE_BITS) - 1);
    }

    /** A word that is added again keeps its lower cost, and all its flags. */
    void add(String word, int cost, int flags) {
        int node = root(word.charAt(0));
        for (int at = 1; at < word.length(); at++) {
            int parent = node;
            node = find(parent, word.charAt(at));
            if (slots[node] == 0) {
                slots[node] = key(parent, word.charAt(at)) << VALUE_BITS | Costs.NEVER;
            }
            slots[node] |= at + 1 < word.length() ? GOES_ON : flags;
        }
        slots[node] -= Math.max(0, cost(value(node)) - cost);
    }

    private int find(int node, char character) {
        long key = key(node, character);
        int slot = home(key);
        while (slots[slot] >>> VALUE_BITS != key && slots[slot] != 0) {
            slot = (slot + 1) & (SLOTS - 1);
        }
        return slot;
    }

    private static int home(long key) {
        return (int) ((key * 0x9E3779B97F4A7C15L) >>> (64 - BITS));
    }

    private static long key(int node, char character) {
        return (long) node << 16 | character;
    }
}
