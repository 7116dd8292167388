package dev.bobbin.tasks.ingest.ftp;

import dev.bobbin.tasks.ingest.remote.RemoteException;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** The lines of a listing. Unlike a {@link BufferedReader}'s, they are bounded and do not end at a lone CR. */
final class ListingReader {
    private static final int MAX_LENGTH = 4_096;

    private final Reader text;
    private final char[] buffer = new char[8_192];
    private int position;
    private int end;

    ListingReader(Reader text) {
        this.text = text;
    }

    /** The next line that is not empty, or null at the end. */
    @Nullable
    String next() throws IOException {
        StringBuilder line = new StringBuilder();
        while (fill()) {
            char next = buffer[position++];
            if (next != '\n') {
                line.append(next);
            } else {
                if (line.length() > 0 && line.charAt(line.length() - 1) == '\r') {
                    line.setLength(line.length() - 1);
                }
                if (line.length() > 0) {
                    break;
                }
            }
            if (line.length() > MAX_LENGTH) {
                throw RemoteException.permanent("The listing has a line of over " + MAX_LENGTH + " characters.");
            }
        }
        return line.length() == 0 ? null : line.toString();
    }

    private boolean fill() throws IOException {
        if (position == end) {
            position = 0;
            end = text.read(buffer);
        }
        return end > 0;
    }
}
