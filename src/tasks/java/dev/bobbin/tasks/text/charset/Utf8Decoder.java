package dev.bobbin.tasks.text.charset;

import dev.bobbin.tasks.text.read.ByteView;
import dev.bobbin.tasks.text.read.Lanes;
import dev.bobbin.tasks.text.read.TextReport;
import dev.bobbin.tasks.text.read.TextSink;
import java.io.IOException;

/** Passes valid UTF-8 through untouched. */
final class Utf8Decoder implements Decoder {
    private static final byte[] SPACE = {' '};

    private final TextSink sink;
    private final TextReport report;

    Utf8Decoder(TextSink sink, TextReport report) {
        this.sink = sink;
        this.report = report;
    }

    @Override
    public int decode(byte[] bytes, int from, int to, boolean more) throws IOException {
        ByteView view = new ByteView(bytes);
        int at = from;
        while (true) {
            int invalid = firstInvalid(view, at, to);
            sink.write(bytes, at, invalid);
            if (invalid == to) {
                return to;
            }
            at = invalid - Utf8.measure(bytes, invalid, to);
            if (more && at == to) {
                return invalid;
            }
            report.addMalformed(at - invalid);
            sink.write(SPACE, 0, 1);
        }
    }

    /** Returns {@code to} if all is valid. */
    static int firstInvalid(ByteView view, int from, int to) {
        byte[] bytes = view.bytes;
        int at = from;
        while (at < to) {
            if (bytes[at] < 0) {
                int length = Utf8.measure(bytes, at, to);
                if (length < 0) {
                    return at;
                }
                at += length;
            } else {
                at++;
                while (at <= to - 8 && (view.getLong(at) & Lanes.TOP_BITS) == 0) {
                    at += 8;
                }
            }
        }
        return to;
    }
}
