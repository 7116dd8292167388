package dev.bobbin.ledger.index;

import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Entries in their order of arrival. Sequence numbers are dense, so pages of them cost a few bytes a job. */
final class BySequence {
    private static final int PAGE = 32;

    private final NavigableMap<Long, AtomicReferenceArray<IndexEntry>> pages = new ConcurrentSkipListMap<>();

    void put(IndexEntry entry) {
        pages.computeIfAbsent(entry.sequence / PAGE, page -> new AtomicReferenceArray<>(PAGE))
                .set((int) (entry.sequence % PAGE), entry);
    }

    void remove(IndexEntry entry) {
        AtomicReferenceArray<IndexEntry> page = pages.get(entry.sequence / PAGE);
        if (page != null
                && page.compareAndSet((int) (entry.sequence % PAGE), entry, null)
                && IntStream.range(0, PAGE).allMatch(at -> page.get(at) == null)) {
            pages.remove(entry.sequence / PAGE);
        }
    }

    Optional<IndexEntry> get(long sequence) {
        return Optional.ofNullable(pages.get(sequence / PAGE)).map(page -> page.get((int) (sequence % PAGE)));
    }

    /** Newest first, for as long as the visitor returns true. It holds no lock. */
    void visitBelow(long sequence, Predicate<IndexEntry> visitor) {
        for (AtomicReferenceArray<IndexEntry> page :
                pages.headMap(sequence / PAGE, true).descendingMap().values()) {
            for (int at = PAGE - 1; at >= 0; at--) {
                IndexEntry entry = page.get(at);
                if (entry != null && entry.sequence < sequence && !visitor.test(entry)) {
                    return;
                }
            }
        }
    }
}
