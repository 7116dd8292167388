package dev.bobbin.tasks.launcher;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Keeps a JVM from reserving address space that it never uses, by default well over a gigabyte. A NodeManager that
 * checks virtual memory counts it all, and a launcher's container holds two JVMs.
 */
public final class AddressSpace {
    /** Enough for some 150,000 classes. */
    public static final List<String> OPTIONS = Collections.unmodifiableList(
            Arrays.asList("-XX:CompressedClassSpaceSize=128m", "-XX:ReservedCodeCacheSize=64m"));

    /** The C library reserves 64 MB for each arena. */
    public static final String ARENAS = "MALLOC_ARENA_MAX";

    private AddressSpace() {}
}
