package dev.bobbin.tasks.text;

import java.io.IOException;

/** Turns bytes into UTF-8 for a sink. Bytes that make no character are counted, and become a space. */
interface Decoder {
    /**
     * Returns where it stopped: the rest must be offered again.
     *
     * @param more whether the text goes on, so that the last character may be incomplete
     */
    int decode(byte[] bytes, int from, int to, boolean more) throws IOException;
}
