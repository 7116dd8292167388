package dev.bobbin.tasks.ingest;

import dev.bobbin.tasks.ingest.mirror.Receipt;
import dev.bobbin.tasks.ingest.mirror.Receipts;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.Path;

/**
 * The names that jobs for other sources are about to use. An object store lets two jobs take one name, and keeps only
 * the later file. Each job stores its receipts and then looks for the other's, so at least one of them gives way.
 */
final class Rivals {
    private final Receipts receipts;
    private final String origin;
    private final Set<Path> seen = new HashSet<>();
    private final Set<String> targets = ConcurrentHashMap.newKeySet();

    Rivals(Receipts receipts, String origin) {
        this.receipts = receipts;
        this.origin = origin;
    }

    synchronized Set<String> targetsBesides(Path ownReceipts) throws IOException {
        long since = System.currentTimeMillis() - Receipt.GRACE_MILLIS;
        seen.add(ownReceipts);
        receipts.scanNew(seen, since, receipt -> {
            if (!receipt.exact && receipt.issued > since && !receipt.origin.equals(origin)) {
                targets.add(receipt.copy.target);
            }
        });
        return Collections.unmodifiableSet(targets);
    }
}
