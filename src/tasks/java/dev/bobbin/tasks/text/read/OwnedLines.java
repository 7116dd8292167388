package dev.bobbin.tasks.text.read;

import java.io.IOException;

/**
 * Narrows content to whole lines: a section starts after its first line feed, unless it starts the file, and runs
 * through the first line feed of the next.
 */
final class OwnedLines implements Content {
    private final Content content;
    private final byte[] lineFeed;
    private boolean skipping;
    private boolean done;

    /** Reads must ask for whole multiples of the line feed's length. */
    OwnedLines(Content content, byte[] lineFeed, boolean startsFile) {
        this.content = content;
        this.lineFeed = lineFeed;
        this.skipping = !startsFile;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        while (!done) {
            int count = content.read(bytes, offset, length);
            if (count < 0 || (skipping && content.pastEnd())) {
                break;
            }
            if (!skipping && !content.pastEnd()) {
                return count;
            }
            int line = firstLineLength(bytes, offset, count);
            if (!skipping) {
                done = line > 0;
                return done ? line : count;
            }
            skipping = line == 0;
            if (!skipping && line < count) {
                System.arraycopy(bytes, offset + line, bytes, offset, count - line);
                return count - line;
            }
        }
        done = true;
        return -1;
    }

    /** Zero if no line ends here. */
    private int firstLineLength(byte[] bytes, int offset, int count) {
        for (int at = 0; at + lineFeed.length <= count; at += lineFeed.length) {
            int same = 0;
            while (same < lineFeed.length && bytes[offset + at + same] == lineFeed[same]) {
                same++;
            }
            if (same == lineFeed.length) {
                return at + same;
            }
        }
        return 0;
    }
}
