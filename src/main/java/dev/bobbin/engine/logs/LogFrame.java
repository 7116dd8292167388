package dev.bobbin.engine.logs;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes a log file as YARN sends it, from a node or from the aggregated logs, and keeps one slice. YARN has no ranges: it
 * sends a header with the file's length, as many of the file's last bytes as were asked for, and a footer.
 */
final class LogFrame extends OutputStream {
    private static final Pattern HEADER_END = Pattern.compile("LogLength:(\\d{1,18})\nLogContents:\n\\z");
    private static final int MAX_HEADER = 4_096;

    private final long lastBytes;
    private final long offset;
    private final int maxBytes;
    private final StringBuilder header = new StringBuilder();
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private long length = -1;
    /** In the file: where the next byte that arrives lies, and the bounds of the slice. */
    private long position;

    private long start;
    private long end;

    LogFrame(long lastBytes, long offset, int maxBytes) {
        this.lastBytes = lastBytes;
        this.offset = offset;
        this.maxBytes = maxBytes;
    }

    /** YARN's way to ask for a file's last bytes. */
    long size() {
        return -lastBytes;
    }

    boolean isComplete() {
        return length < 0 ? header.length() >= MAX_HEADER : start + kept.size() >= end;
    }

    /** Empty if no file came. */
    Optional<LogSource.Slice> slice() {
        return length < 0 ? Optional.empty() : Optional.of(new LogSource.Slice(start, kept.toByteArray(), length));
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) {
        int next = from;
        while (length < 0 && next < from + count && header.length() < MAX_HEADER) {
            addToHeader((char) bytes[next++]);
        }
        if (length >= 0) {
            long arrivedUpTo = position + (from + count - next);
            long first = Math.max(position, start);
            long last = Math.min(arrivedUpTo, end);
            if (first < last) {
                kept.write(bytes, next + (int) (first - position), (int) (last - first));
            }
            position = arrivedUpTo;
        }
    }

    private void addToHeader(char character) {
        header.append(character);
        Matcher whole = HEADER_END.matcher(header);
        if (character == '\n' && whole.find()) {
            length = Long.parseLong(whole.group(1));
            position = Math.max(0, length - lastBytes);
            start = Math.min(Math.max(position, offset), length);
            end = Math.min(start + maxBytes, length);
        }
    }
}
