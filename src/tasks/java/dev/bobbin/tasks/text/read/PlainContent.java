package dev.bobbin.tasks.text.read;

import java.io.IOException;

/** An uncompressed file from its current position. Reads are whole multiples of four bytes, but for the last. */
public final class PlainContent implements Content {
    private static final int OVERRUN_STEP = 4096;

    private final StoredFile stored;
    private final long limit;
    private boolean pastEnd;

    public PlainContent(StoredFile stored, long limit) {
        this.stored = stored;
        this.limit = limit;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        pastEnd = stored.position() >= limit;
        Content source = stored::read;
        int count =
                source.fill(bytes, offset, (int) Math.min(length, pastEnd ? OVERRUN_STEP : limit - stored.position()));
        return count == 0 ? -1 : count;
    }

    @Override
    public boolean pastEnd() {
        return pastEnd;
    }
}
