package dev.bobbin.tasks.ingest.mirror;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** All receipts of an output folder, and the notes on them. */
public final class Receipts {
    /** May be shown a record twice, and a note before its receipt. */
    public interface Visitor {
        void visit(Receipt receipt) throws IOException;

        default void note(RemovalNote note) throws IOException {}
    }

    /** Shows the records of a new file to the visitor that writes them. */
    public interface Content {
        void showTo(Visitor writer) throws IOException;
    }

    final RecordFolder folder;

    public Receipts(Mirror mirror) {
        this.folder = new RecordFolder(mirror, new Path(mirror.ownFolder(), "receipts"));
    }

    /** Adds a file of records, whole or not at all. */
    public Path add(Path scratch, Content content) throws IOException {
        return folder.add(
                scratch,
                UUID.randomUUID().toString(),
                out -> content.showTo(new Visitor() {
                    @Override
                    public void visit(Receipt receipt) throws IOException {
                        Records.next(out).writeBoolean(false);
                        receipt.write(out);
                    }

                    @Override
                    public void note(RemovalNote note) throws IOException {
                        Records.next(out).writeBoolean(true);
                        note.write(out);
                    }
                }));
    }

    public List<FileStatus> files() throws IOException {
        return folder.files();
    }

    /** Visits at least every record that counted when the call began, and returns the files that it read. */
    public Set<Path> scan(Visitor visitor) throws IOException {
        Set<Path> seen = new HashSet<>();
        scanNew(seen, Long.MIN_VALUE, visitor);
        return seen;
    }

    /** Passes over the files in {@code seen}, to which it adds the others, and those written before a time. */
    public void scanNew(Set<Path> seen, long since, Visitor visitor) throws IOException {
        folder.visitNew(seen, file -> {
            if (file.getModificationTime() >= since) {
                read(file.getPath(), visitor);
            }
        });
    }

    private void read(Path file, Visitor visitor) throws IOException {
        folder.read(file, (in, version) -> {
            if (version == 1) {
                visitor.visit(Receipt.readVersionOne(in));
            } else if (in.readBoolean()) {
                visitor.note(RemovalNote.read(in));
            } else {
                visitor.visit(Receipt.read(in));
            }
        });
    }
}
