package dev.bobbin.tasks.ingest.mirror;

import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.protocol.Copy;
import dev.bobbin.tasks.protocol.Removal;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the output holds under some names, with or without a time in them, and what the receipts say of each. */
final class Occupants implements Receipts.Visitor {
    /** A file or a folder. */
    static final class Occupant {
        final Copy copy;
        final boolean isFolder;
        /** Null if Bobbin did not write it, or if it has changed since. */
        @Nullable
        Receipt receipt;

        int removal = Removal.NEVER;

        private Occupant(Copy copy, boolean isFolder) {
            this.copy = copy;
            this.isFolder = isFolder;
        }
    }

    private final Map<String, Occupant> byTarget = new HashMap<>();
    private final Map<Long, Occupant> byId = new HashMap<>();

    private Occupants() {}

    /** Lists each folder once. */
    static Occupants of(Mirror mirror, Iterable<String> targets) throws IOException {
        Map<String, Set<String>> byFolder = new HashMap<>();
        for (String target : targets) {
            byFolder.computeIfAbsent(RemotePaths.parent(target), folder -> new HashSet<>())
                    .add(RemotePaths.name(target));
        }
        Occupants found = new Occupants();
        for (Map.Entry<String, Set<String>> folder : byFolder.entrySet()) {
            mirror.list(mirror.resolve(folder.getKey()), entry -> {
                String name = entry.getPath().getName();
                if (folder.getValue().contains(name) || folder.getValue().contains(TargetNames.withoutTime(name))) {
                    String target = RemotePaths.join(folder.getKey(), name);
                    found.byTarget.put(target, new Occupant(mirror.asCopy(target, entry), entry.isDirectory()));
                }
            });
        }
        // Copies first: the receipt of whatever was seen has already been stored.
        if (!found.byTarget.isEmpty()) {
            new Receipts(mirror).scan(found);
        }
        return found;
    }

    @Nullable
    Occupant at(String target) {
        return byTarget.get(target);
    }

    Collection<Occupant> all() {
        return byTarget.values();
    }

    @Override
    public void visit(Receipt receipt) {
        Occupant occupant = byTarget.get(receipt.copy.target);
        if (occupant != null && !occupant.isFolder && receipt.describes(occupant.copy)) {
            occupant.receipt = occupant.receipt == null ? receipt : Receipt.truer(occupant.receipt, receipt);
            occupant.removal = Math.max(occupant.removal, receipt.file.removal());
        }
    }

    @Override
    public void note(RemovalNote note) {
        if (byId.isEmpty()) {
            all().forEach(occupant -> byId.put(occupant.copy.id(), occupant));
        }
        Occupant occupant = byId.get(note.copyId);
        if (occupant != null) {
            occupant.removal = Math.max(occupant.removal, note.removal);
        }
    }
}
