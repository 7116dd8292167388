package dev.bobbin.tasks.text.read;

/** Tells a file in another charset than the declared one from a file with a few damaged characters. */
final class DamageCheck {
    private final boolean asciiBased;
    private long bytes;

    /** Those that a wrong charset could have made malformed. */
    private long exposed;

    DamageCheck(boolean asciiBased) {
        this.asciiBased = asciiBased;
    }

    void add(byte[] block, int from, int to) {
        int high = 0;
        for (int at = from; at < to; at++) {
            high += block[at] >>> 31;
        }
        bytes += to - from;
        exposed += asciiBased ? high : to - from;
    }

    boolean isPlainlyWrong(long malformed) {
        return (malformed >= 6 && malformed * 5 > exposed && malformed * 200 > bytes)
                || (malformed >= 4 && malformed * 2 > bytes);
    }
}
