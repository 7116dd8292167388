package dev.bobbin.tasks.protocol;

/**
 * How far the removal of a copy's source has come. It is a number that only rises, so that of any two records the higher
 * one holds, whichever machines wrote them. It is odd from just before a removal is asked for until the source is seen
 * to have stayed.
 */
public final class Removal {
    public static final int NEVER = 0;
    public static final int DONE = Integer.MAX_VALUE;

    private Removal() {}

    public static int begun(int before) {
        return (before + 1) | 1;
    }

    public static int stayed(int before) {
        return mayHaveHappened(before) ? before + 1 : before;
    }

    public static boolean mayHaveHappened(int removal) {
        return removal % 2 == 1;
    }
}
