package dev.bobbin.tasks.text.read;

import java.io.IOException;

/** Takes valid UTF-8. A word may continue in the next call. */
public interface TextSink {
    void write(byte[] utf8, int from, int to) throws IOException;
}
