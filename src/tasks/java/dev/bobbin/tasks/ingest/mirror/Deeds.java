package dev.bobbin.tasks.ingest.mirror;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The deeds of an output folder. A deed lists the ids of the copies that belong to one job. The job drafts it while it
 * can still fail or be cancelled, and seals it by a rename once it cannot.
 */
public final class Deeds {
    private static final String DRAFT = "draft_";
    private static final String SEALED = "sealed_";

    /** One file, named {@code STATE_INSTALLATION.UUID_RUN}. */
    public static final class Deed {
        public final Path path;
        public final boolean sealed;
        /** Without its state. */
        public final String name;
        /** Empty for one that was merged from those of many jobs. */
        public final String run;

        public final long written;

        private Deed(FileStatus file) {
            String fileName = file.getPath().getName();
            this.path = file.getPath();
            this.sealed = fileName.startsWith(SEALED);
            this.name = fileName.substring(fileName.indexOf('_') + 1);
            this.run = name.substring(name.indexOf('_') + 1);
            this.written = file.getModificationTime();
        }

        public boolean isFrom(String installation) {
            return name.startsWith(tagOf(installation));
        }
    }

    private final RecordFolder folder;

    /** They lie among the receipts, so that nobody deletes or restores the ones without the others. */
    public Deeds(Mirror mirror) {
        this.folder = new RecordFolder(mirror, new Path(new Receipts(mirror).folder.path, "deeds"));
    }

    public CopyIds read(Predicate<Deed> wanted) throws IOException {
        return readNew(new HashSet<>(), wanted);
    }

    /** Passes over the files in {@code seen}, and adds the others to it. */
    public CopyIds readNew(Set<Path> seen, Predicate<Deed> wanted) throws IOException {
        LongStream.Builder ids = LongStream.builder();
        folder.visitNew(seen, file -> {
            if (wanted.test(new Deed(file))) {
                folder.read(file.getPath(), (in, version) -> ids.add(in.readLong()));
            }
        });
        return new CopyIds(ids.build());
    }

    /** Returns the name by which to seal it. */
    public String draft(Path scratch, String installation, String run, CopyIds ids) throws IOException {
        String name = tagOf(installation) + UUID.randomUUID() + "_" + run;
        add(scratch, DRAFT + name, ids);
        return name;
    }

    /** False if there is no such deed, sealed or not. */
    public boolean seal(String name) throws IOException {
        Path draft = new Path(folder.path, DRAFT + name);
        Path sealed = new Path(folder.path, SEALED + name);
        if (!folder.mirror.status(draft).isPresent()) {
            return folder.mirror.status(sealed).isPresent();
        }
        folder.mirror.place(draft, sealed);
        return true;
    }

    public void addMerged(Path scratch, CopyIds ids) throws IOException {
        add(scratch, SEALED + UUID.randomUUID() + "_", ids);
    }

    private static String tagOf(String installation) {
        return Integer.toHexString(installation.hashCode()) + ".";
    }

    private void add(Path scratch, String name, CopyIds ids) throws IOException {
        folder.add(scratch, name, out -> {
            for (long id : ids.stream().toArray()) {
                Records.next(out).writeLong(id);
            }
        });
    }
}
