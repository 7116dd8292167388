package dev.bobbin.tasks.ingest;

import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * The files and bytes that tasks have copied so far. Each task keeps its counts in the name of an empty file: one
 * rename updates them, one listing reads them all, and no reader sees half of an update.
 */
public final class CopyProgress {
    private static final String FOLDER = "ingest/progress";

    public final long files;
    public final long bytes;

    private CopyProgress(long files, long bytes) {
        this.files = files;
        this.bytes = bytes;
    }

    public static CopyProgress read(AttemptFolder folder) throws IOException {
        // A task that ran twice has two files.
        Map<String, Long> files = new HashMap<>();
        Map<String, Long> bytes = new HashMap<>();
        for (String name : folder.list(FOLDER)) {
            String[] fields = name.split("_", -1);
            files.merge(fields[0], Long.parseLong(fields[1]), Math::max);
            bytes.merge(fields[0], Long.parseLong(fields[2]), Math::max);
        }
        return new CopyProgress(sum(files), sum(bytes));
    }

    private static long sum(Map<String, Long> byTask) {
        return byTask.values().stream().mapToLong(Long::longValue).sum();
    }

    /** One task's counts. */
    static final class Writer {
        private final AttemptFolder folder;
        private final int task;
        private String shown = "";

        Writer(AttemptFolder folder, int task) {
            this.folder = folder;
            this.task = task;
        }

        void show(long files, long bytes) throws IOException {
            String name = FOLDER + "/" + task + "_" + files + "_" + bytes;
            if (shown.isEmpty()) {
                folder.write(name, new byte[0]);
                shown = name;
            } else if (!name.equals(shown) && folder.fileSystem().rename(folder.resolve(shown), folder.resolve(name))) {
                shown = name;
            }
        }
    }
}
