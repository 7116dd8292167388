package dev.bobbin.tasks.text.read;

import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tasks.text.compression.WindowMemory;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;

/** Turns whatever a library throws on bad data into a fault of the file that it was reading. */
public final class Blame {
    private final TextFile file;
    private final String format;

    public Blame(TextFile file, String format) {
        this.file = file;
        this.format = format;
    }

    /** Faults of the storage and of the layers around the file are unchecked, and pass. */
    public <T> T of(Callable<T> step) throws IOException {
        try {
            return step.call();
        } catch (UncheckedIOException | TaskException e) {
            throw e;
        } catch (WindowMemory.TooLargeException e) {
            throw file.unreadable("cannot be read as " + format + ": " + e.getMessage(), e);
        } catch (Exception | StackOverflowError e) {
            // The libraries recurse on a chain of empty frames or headers.
            throw file.unreadable(
                    "cannot be read as " + format + ": " + problem(e)
                            + ". If it is cut short or damaged, replace it or leave it out.",
                    e);
        }
    }

    public Content opening(Callable<Content> opener) throws IOException {
        Content content = of(opener);
        return new Content() {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return of(() -> content.read(bytes, offset, length));
            }

            @Override
            public boolean pastEnd() {
                return content.pastEnd();
            }
        };
    }

    private static String problem(Throwable thrown) {
        if (thrown.getMessage() != null) {
            return thrown.getMessage();
        }
        return thrown instanceof EOFException ? "it ends too soon" : "its data make no sense";
    }
}
