package dev.bobbin.engine.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.util.Optional;

/**
 * What one attempt has printed since a cursor.
 *
 * @param skippedBytes how much came before the text and is no longer kept
 * @param more whether the next call need not wait
 * @param ended whether the job has ended, and this is the last of its output
 */
public record LogPage(int attempt, String text, long skippedBytes, LogCursor cursor, boolean more, boolean ended) {
    static final int MAX_BYTES = 256 << 10;

    public static LogPage empty(LogCursor cursor, boolean ended) {
        return new LogPage(cursor.attempt(), "", 0, cursor, false, ended);
    }

    /**
     * Reads on from a cursor. Empty if the stream has not begun, or is gone.
     *
     * @param growing whether the stream can still grow, so that the rest of a character may follow
     */
    public static Optional<LogPage> read(LogSource stream, LogCursor from, boolean growing) throws IOException {
        return stream.read(from.offset(), MAX_BYTES)
                .map(slice -> slice.start() < from.offset() ? empty(from, false) : of(slice, from, growing));
    }

    /** For the page that has the last of its attempt's output. */
    public LogPage closingItsAttempt(boolean jobHasEnded) {
        return jobHasEnded
                ? new LogPage(attempt, text, skippedBytes, cursor, false, true)
                : new LogPage(attempt, text, skippedBytes, new LogCursor(attempt + 1, 0), true, false);
    }

    private static LogPage of(LogSource.Slice slice, LogCursor from, boolean growing) {
        boolean more = slice.start() + slice.bytes().length < slice.length();
        ByteBuffer bytes = ByteBuffer.wrap(slice.bytes());
        CharBuffer text = CharBuffer.allocate(slice.bytes().length);
        UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).decode(bytes, text, !more && !growing);
        LogCursor next = new LogCursor(from.attempt(), slice.start() + bytes.position());
        return new LogPage(from.attempt(), text.flip().toString(), slice.start() - from.offset(), next, more, false);
    }
}
