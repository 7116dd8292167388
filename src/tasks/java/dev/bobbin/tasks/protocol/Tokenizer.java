package dev.bobbin.tasks.protocol;

/** How text is cut into words. */
public enum Tokenizer {
    /** Each longest run of Unicode letters, marks and numbers. */
    WORDS,
    /** Whatever lies between space, tab, form feed and line ends, as in Hadoop's example WordCount. */
    WHITESPACE,
    /** As {@link #WORDS}, with Chinese cut further by a dictionary. */
    CHINESE
}
