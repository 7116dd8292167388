package dev.bobbin.tasks.ingest.mirror;

import dev.bobbin.tasks.protocol.Copy;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.Path;

/**
 * The copies that were replaced while they were still needed, in {@code _bobbin/replaced/TIME/TARGET}. The path has the
 * time that the copy had, so its receipt still finds it.
 */
public final class SetAside {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final Mirror mirror;
    private final Path folder;

    public SetAside(Mirror mirror) {
        this.mirror = mirror;
        this.folder = new Path(mirror.ownFolder(), "replaced");
    }

    /** It is copied, not moved, so that readers never miss its name. False if it is no longer in its place. */
    public boolean add(Copy copy, Path scratch) throws IOException {
        Path temporary = new Path(scratch, UUID.randomUUID().toString());
        try (InputStream in = mirror.fileSystem().open(mirror.resolve(copy.target));
                OutputStream out = mirror.create(temporary, true)) {
            IOUtils.copy(in, out, 64 * 1024);
        }
        if (!mirror.holds(copy)) {
            return false;
        }
        Path kept = mirror.resolve(placeOf(copy.target, copy.time));
        mirror.makeFolder(kept.getParent());
        mirror.place(temporary, kept);
        return true;
    }

    /** Each copy as it was, with the file that now holds its bytes. */
    public Map<Copy, Copy> all() throws IOException {
        Map<Copy, Copy> copies = new HashMap<>();
        mirror.list(folder, dated -> {
            try {
                long time = TIME.parse(dated.getPath().getName(), Instant::from).toEpochMilli();
                gather(dated.getPath(), "", time, copies);
            } catch (DateTimeParseException e) {
                // Somebody else put it here.
            }
        });
        return copies;
    }

    private String placeOf(String target, long time) {
        return String.join(
                "/", folder.getParent().getName(), folder.getName(), TIME.format(Instant.ofEpochMilli(time)), target);
    }

    private void gather(Path parent, String prefix, long time, Map<Copy, Copy> copies) throws IOException {
        mirror.list(parent, entry -> {
            String target = prefix + entry.getPath().getName();
            if (entry.isDirectory()) {
                gather(entry.getPath(), target + "/", time, copies);
            } else {
                copies.put(new Copy(target, entry.getLen(), time), mirror.asCopy(placeOf(target, time), entry));
            }
        });
    }
}
