package dev.bobbin.intake;

import dev.bobbin.ledger.LedgerReader;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.model.state.Backlog;
import dev.bobbin.model.state.Limits;
import java.time.Duration;

/** Holds a tenant's requests in their topic while its waiting jobs are at their cap. One thread uses it. */
final class BackPressure {
    private static final long MAX_UNDECIDED_BYTES = 8 * 1024 * 1024;
    private static final Duration RECHECK = Duration.ofMillis(200);

    private final String tenant;
    private final LedgerView view;
    private final LedgerReader reader;
    private final Limits limits;
    private long lastOffset = -1;
    private long undecidedBytes;

    BackPressure(String tenant, LedgerView view, LedgerReader reader, Limits limits) {
        this.tenant = tenant;
        this.view = view;
        this.reader = reader;
        this.limits = limits;
    }

    /** Blocks until there is room, and returns for how many requests. */
    int awaitRoom() throws InterruptedException {
        int room = room();
        while (room <= 0) {
            view.waitUntil(unused -> room() > 0, RECHECK);
            room = room();
        }
        return room;
    }

    void forwarded(long offset, long bytes) {
        undecidedBytes = (undecided() == 0 ? 0 : undecidedBytes) + bytes;
        lastOffset = offset;
    }

    private int room() {
        // In this order, a command is counted twice rather than never.
        long undecided = undecided();
        Backlog backlog = view.jobs().backlog(tenant);
        if (!reader.isLoaded() || limits.isFull(backlog) || (undecided > 0 && undecidedBytes > MAX_UNDECIDED_BYTES)) {
            return 0;
        }
        return (int) Math.max(0, limits.maxWaiting() - backlog.jobs() - undecided);
    }

    private long undecided() {
        return Math.max(0, lastOffset + 1 - view.checkpoint().nextCommandOffset());
    }
}
