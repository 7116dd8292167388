package dev.bobbin.tasks.wordcount;

import java.io.IOException;
import org.apache.hadoop.io.WritableComparator;

/** Steps through words and their counts. The fields hold until the next step. */
abstract class WordCursor {
    /** At least {@link WordTable#PADDING} bytes follow the word. */
    byte[] bytes = new byte[0];

    int start;
    int length;
    long count;

    abstract boolean next() throws IOException;

    final int compareWord(WordCursor other) {
        return WritableComparator.compareBytes(bytes, start, length, other.bytes, other.start, other.length);
    }
}
