package dev.bobbin.tasks.text.read;

import java.io.IOException;

/** Takes the text of one file or member after another. No word goes on from one into the next. */
public interface FileSink extends TextSink {
    void start(TextFile file);

    void finish() throws IOException;
}
