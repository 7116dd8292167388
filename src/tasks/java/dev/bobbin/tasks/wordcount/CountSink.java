package dev.bobbin.tasks.wordcount;

import java.io.IOException;

/** Where the tables of a task's threads put their words. Several threads may call it at once. */
interface CountSink extends WordTable.Overflow {
    /** Takes a table that will not change again, and so may be kept as it is. */
    default void takeLast(TableCursor words) throws IOException {
        take(words);
    }
}
