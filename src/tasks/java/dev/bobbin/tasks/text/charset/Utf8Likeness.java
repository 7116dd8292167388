package dev.bobbin.tasks.text.charset;

/** How much some bytes look like UTF-8. Short legacy text is often valid by chance; long text never is. */
enum Utf8Likeness {
    /** Too many different valid characters for chance, and few faults if any. */
    CERTAIN,
    /** No fault, but too few characters to tell. */
    VALID,
    /** A fault or two among some valid characters. */
    DAMAGED,
    UNLIKE;

    private static final int CERTAIN_WEIGHT = 7;

    static Utf8Likeness of(byte[] bytes, int from, int to) {
        long seen = 0;
        int weight = 0;
        int valid = 0;
        int faults = 0;
        for (int at = from; at < to; ) {
            int length = bytes[at] >= 0 ? 1 : Utf8.measure(bytes, at, to);
            if (length < 0 && ++faults > 2 + valid) {
                return UNLIKE;
            }
            if (length > 1) {
                long character = 1L << (bytes[at + length - 1] + 7 * bytes[at + length - 2]);
                weight += (seen & character) == 0 ? length - 1 : 0;
                seen |= character;
                valid++;
            }
            at += Math.abs(length);
        }
        if (weight >= CERTAIN_WEIGHT + (faults == 0 ? 0 : 6) && valid >= 6 * faults) {
            return CERTAIN;
        }
        return faults == 0 ? VALID : valid >= faults ? DAMAGED : UNLIKE;
    }
}
