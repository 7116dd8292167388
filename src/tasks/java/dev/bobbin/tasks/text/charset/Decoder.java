package dev.bobbin.tasks.text.charset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.text.read.TextReport;
import dev.bobbin.tasks.text.read.TextSink;
import java.io.IOException;
import java.nio.charset.Charset;

/** Turns bytes into UTF-8 for a sink. Bytes that make no character are counted, and become a space. */
public interface Decoder {
    /** Also notes the charset in the report. */
    static Decoder of(Charset charset, TextSink sink, TextReport report) {
        report.addCharset(charset.name());
        return charset.equals(UTF_8) ? new Utf8Decoder(sink, report) : new Transcoder(charset, sink, report);
    }

    /**
     * Returns where it stopped: the rest must be offered again.
     *
     * @param more whether the text goes on, so that the last character may be incomplete
     */
    int decode(byte[] bytes, int from, int to, boolean more) throws IOException;
}
