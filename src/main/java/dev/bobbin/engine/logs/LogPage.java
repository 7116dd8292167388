package dev.bobbin.engine.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What one attempt has printed since a cursor.
 *
 * @param skippedBytes how much came before the text and is no longer kept
 * @param more whether the next call need not wait
 * @param ended whether the job has ended, and this is the last of its output
 */
public record LogPage(int attempt, String text, long skippedBytes, LogCursor cursor, boolean more, boolean ended) {
    static final int MAX_BYTES_OF_A_STREAM = 256 << 10;

    public static LogPage empty(LogCursor cursor, boolean ended) {
        return new LogPage(cursor.attempt(), "", 0, cursor, false, ended);
    }

    /**
     * Reads on in each stream. Empty if none of them is there.
     *
     * @param growing whether the streams can still grow, so that the rest of a character or a line may follow
     */
    public static Optional<LogPage> read(List<LogSource> streams, LogCursor from, boolean growing) throws IOException {
        StringBuilder text = new StringBuilder();
        List<Long> offsets = new ArrayList<>();
        long skipped = 0;
        boolean found = false;
        boolean more = false;
        for (LogSource stream : streams) {
            long offset = from.offsetOf(offsets.size());
            LogSource.Slice slice = stream.read(offset, MAX_BYTES_OF_A_STREAM).orElse(null);
            found |= slice != null;
            if (slice != null && slice.start() >= offset) {
                boolean cut = slice.start() + slice.bytes().length < slice.length();
                skipped += slice.start() - offset;
                offset = slice.start() + decode(slice.bytes(), cut || growing, streams.size() > 1, text);
                more |= cut;
            }
            offsets.add(offset);
        }
        LogCursor next = new LogCursor(from.attempt(), offsets);
        return found
                ? Optional.of(new LogPage(from.attempt(), text.toString(), skipped, next, more, false))
                : Optional.empty();
    }

    /** For the page that has the last of its attempt's output. */
    public LogPage closingItsAttempt(boolean jobHasEnded) {
        return jobHasEnded
                ? new LogPage(attempt, text, skippedBytes, cursor, false, true)
                : new LogPage(attempt, text, skippedBytes, new LogCursor(attempt + 1, List.of()), true, false);
    }

    /** Returns how many bytes it took. Streams that are mixed give whole lines where they can. */
    private static int decode(byte[] bytes, boolean goesOn, boolean mixed, StringBuilder text) {
        int lineEnd = Bytes.lastIndexOf(bytes, (byte) '\n') + 1;
        ByteBuffer in = ByteBuffer.wrap(bytes, 0, goesOn && mixed && lineEnd > 0 ? lineEnd : bytes.length);
        CharBuffer out = CharBuffer.allocate(bytes.length);
        UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).decode(in, out, !goesOn);
        text.append(out.flip());
        return in.position();
    }
}
