package dev.bobbin.tasks.wordcount;

/** A word count's own Hadoop counters. */
public enum WordCounter {
    /** Every word counted: stop words and skipped runs are not, words under {@code minCount} are. */
    TOTAL_WORDS,
    /** The lines of the result. */
    DISTINCT_WORDS,
    /** Runs longer than {@code maxWordLength}. */
    LONG_WORDS_SKIPPED,
    MALFORMED_BYTES
}
