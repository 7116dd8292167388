package dev.bobbin.tasks.text.read;

/** Tests eight bytes at once. A result has the top bit of each matching byte set, the first byte lowest. */
public final class Lanes {
    public static final long TOP_BITS = 0x8080808080808080L;
    private static final long ONES = 0x0101010101010101L;

    private Lanes() {}

    /** Both bounds are ASCII, and included. */
    public static long between(long lanes, int low, int high) {
        long ascii = lanes & ~TOP_BITS;
        return (ascii + ONES * (128 - low)) & ~(ascii + ONES * (127 - high)) & ~lanes & TOP_BITS;
    }

    public static long equalTo(long lanes, int ascii) {
        long difference = lanes ^ (ONES * ascii);
        return ~(((difference & ~TOP_BITS) + ~TOP_BITS) | difference) & TOP_BITS;
    }

    /** Has a top bit set if, and only if, one of the bytes is this one. That is quicker to tell than which. */
    public static long anyEqualTo(long lanes, int ascii) {
        long difference = lanes ^ (ONES * ascii);
        return (difference - ONES) & ~difference;
    }

    /** ASCII's letters and digits, and every byte beyond ASCII. */
    public static long alphanumericOrForeign(long lanes) {
        long ascii = lanes & ~TOP_BITS;
        long lower = ascii | (ONES * 0x20);
        long letters = (lower + ONES * (128 - 'a')) & ~(lower + ONES * (127 - 'z'));
        long digits = (ascii + ONES * (128 - '0')) & ~(ascii + ONES * (127 - '9'));
        return (letters | digits | lanes) & TOP_BITS;
    }

    /** Packs a result into eight bits. */
    public static long gather(long matches) {
        return (matches * 0x0002040810204081L) >>> 56;
    }
}
