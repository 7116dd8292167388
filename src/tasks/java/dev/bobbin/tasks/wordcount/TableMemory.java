package dev.bobbin.tasks.wordcount;

/**
 * One table's share of the heap that all tables of a JVM may use together. The local engine runs many jobs in one
 * heap, so a share shrinks while other tables exist.
 */
final class TableMemory implements AutoCloseable {
    private static final long GUARANTEED = 1 << 20;
    private static final long LARGEST = 1 << 30;
    private static final Pool HEAP = new Pool(Runtime.getRuntime().maxMemory() * 2 / 5);

    private final Pool pool;
    private final long largest;
    private long held;

    TableMemory() {
        this(LARGEST);
    }

    TableMemory(long largest) {
        this(HEAP, largest);
    }

    TableMemory(Pool pool, long largest) {
        this.largest = largest;
        this.pool = pool;
        synchronized (pool) {
            pool.tables++;
        }
    }

    /** Asks to hold this much in all. Asking for little always succeeds. */
    boolean resize(long bytes) {
        synchronized (pool) {
            boolean fits = bytes <= Math.min(largest, pool.size / pool.tables)
                    && (bytes <= held || pool.used - held + bytes <= pool.size);
            if (!fits && bytes > GUARANTEED) {
                return false;
            }
            pool.used += bytes - held;
            held = bytes;
            return true;
        }
    }

    @Override
    public void close() {
        synchronized (pool) {
            pool.used -= held;
            pool.tables--;
        }
    }

    static final class Pool {
        private final long size;
        private long used;
        private int tables;

        Pool(long size) {
            this.size = size;
        }
    }
}
