package dev.bobbin.tasks.protocol;

/** How text is cut into words. */
public enum Tokenizer {
    /** Each longest run of Unicode letters, marks and numbers, with Thai cut further by a dictionary. */
    WORDS,
    /** Whatever lies between space, tab, form feed and line ends, as in Hadoop's example WordCount. */
    WHITESPACE,
    /** As {@link #WORDS}, with Chinese cut further by a dictionary. */
    CHINESE,
    /** The word boundaries of Unicode's annex 29, with dictionaries for the scripts that have no spaces. */
    UNICODE
}
