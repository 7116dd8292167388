package dev.bobbin.tasks.text.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** An array that can also be read and written several bytes at a time, the first byte lowest. */
public final class ByteView {
    public final byte[] bytes;
    private final ByteBuffer buffer;

    public ByteView(byte[] bytes) {
        this.bytes = bytes;
        this.buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    public long getLong(int at) {
        return buffer.getLong(at);
    }

    public void putLong(int at, long value) {
        buffer.putLong(at, value);
    }

    public int getInt(int at) {
        return buffer.getInt(at);
    }

    public void putInt(int at, int value) {
        buffer.putInt(at, value);
    }
}
