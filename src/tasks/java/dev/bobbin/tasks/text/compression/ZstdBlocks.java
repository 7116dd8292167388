package dev.bobbin.tasks.text.compression;

import io.airlift.compress.zstd.ZstdInputStream;
import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;

/**
 * The block decoder and checksum inside aircompressor. Its public streams stop at a window of 8 MiB, and zstd-jni
 * cannot be relocated, so these are reached by reflection.
 */
final class ZstdBlocks {
    private static final Class<?> DECODER = internal("ZstdFrameDecompressor");
    private static final Class<?> HASH = internal("XxHash64");

    private final Object decoder;
    private final Method decode = open(DECODER.getDeclaredMethod(
            "decodeCompressedBlock",
            Object.class,
            long.class,
            int.class,
            Object.class,
            long.class,
            long.class,
            int.class,
            long.class));
    private final Method reset = open(DECODER.getDeclaredMethod("reset"));
    private final Constructor<?> newHash = open(HASH.getDeclaredConstructor());
    private final Method update = open(HASH.getDeclaredMethod("update", byte[].class, int.class, int.class));
    private final Method digest = open(HASH.getDeclaredMethod("hash"));
    /** The library addresses an array's bytes as sun.misc.Unsafe does. */
    private final long base =
            Class.forName("sun.misc.Unsafe").getField("ARRAY_BYTE_BASE_OFFSET").getLong(null);

    private Object hash = newHash.newInstance();

    ZstdBlocks() throws ReflectiveOperationException {
        decoder = open(DECODER.getDeclaredConstructor()).newInstance();
    }

    void startFrame() throws IOException {
        call(() -> reset.invoke(decoder));
        hash = call(newHash::newInstance);
    }

    /** Appends at most {@code room} bytes to the text before {@code at}, and returns their number. */
    int decode(byte[] block, int size, byte[] text, int at, int room) throws IOException {
        return (Integer)
                call(() -> decode.invoke(decoder, block, base, size, text, base + at, base + at + room, 0, base));
    }

    void addToChecksum(byte[] text, int at, int length) throws IOException {
        call(() -> update.invoke(hash, text, at, length));
    }

    int checksum() throws IOException {
        return ((Long) call(() -> digest.invoke(hash))).intValue();
    }

    private interface Call {
        Object run() throws ReflectiveOperationException;
    }

    private static Object call(Call call) throws IOException {
        try {
            return call.run();
        } catch (ReflectiveOperationException e) {
            throw new IOException("a block is damaged", e);
        }
    }

    private static <T extends AccessibleObject> T open(T member) {
        member.setAccessible(true);
        return member;
    }

    private static Class<?> internal(String name) {
        try {
            return Class.forName(ZstdInputStream.class.getName().replace("ZstdInputStream", name));
        } catch (ClassNotFoundException e) {
            throw new LinkageError(name, e);
        }
    }
}
