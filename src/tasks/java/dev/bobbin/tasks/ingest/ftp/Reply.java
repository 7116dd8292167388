package dev.bobbin.tasks.ingest.ftp;

import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** An FTP server's answer to one command. */
final class Reply {
    private static final int MAX_QUOTED = 500;

    final int code;
    final List<String> lines;

    Reply(int code, String... lines) {
        this.code = code;
        this.lines = Arrays.asList(lines);
    }

    boolean isDone() {
        return code / 100 == 2;
    }

    /** What follows the code on the last line. */
    String text() {
        String last = lines.get(lines.size() - 1);
        return last.substring(Math.min(4, last.length())).trim();
    }

    /** What an answer to MLST describes. */
    Optional<RemoteEntry> entry() {
        return isDone() && lines.size() > 1
                ? ListingLines.machine(lines.get(1).replaceFirst("^(250-)? ?", ""))
                : Optional.empty();
    }

    Reply expect(int firstDigit) throws IOException {
        if (code / 100 != firstDigit) {
            throw failure();
        }
        return this;
    }

    IOException failure() {
        String message = "The server answered: " + this;
        // A failed data connection, a lost login or a lost TLS session: a new connection can cure each.
        if (code < 400 || code == 425 || code == 426 || code == 522 || code == 530 || text().startsWith("OOPS")) {
            return new IOException(message);
        }
        return code < 500 || code == 551 ? RemoteException.passing(message) : RemoteException.permanent(message);
    }

    @Override
    public String toString() {
        String all = String.join(" ", lines);
        return all.substring(Math.max(0, all.length() - MAX_QUOTED));
    }
}
