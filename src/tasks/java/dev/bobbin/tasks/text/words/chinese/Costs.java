package dev.bobbin.tasks.text.words.chinese;

/** A cost is the negative logarithm of a probability, in hundredths, so that the cheapest reading is the likeliest. */
final class Costs {
    /** Dearer than any real reading of a few characters, and still a {@code short}. */
    static final int NEVER = 30_000;

    private Costs() {}

    static int of(double probability) {
        return probability <= 0 ? NEVER : (int) Math.round(-100 * StrictMath.log(probability));
    }
}
