package dev.bobbin.jobtype.ingest;

import dev.bobbin.tasks.ingest.mirror.CopyIds;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Receipt;
import dev.bobbin.tasks.ingest.mirror.Receipts;
import dev.bobbin.tasks.ingest.mirror.RemovalNote;
import dev.bobbin.tasks.ingest.mirror.SetAside;
import dev.bobbin.tasks.protocol.Copy;
import dev.bobbin.tasks.protocol.Removal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The copies in an output that belong to no job yet.
 *
 * @param present by the copy's id, each with its exact receipt
 * @param lost those that somebody has deleted or changed, although their sources were removed
 */
record Unowned(Map<Long, Receipt> present, Map<Long, Receipt> lost) {

    /** It holds the receipts that it chooses in memory, and reads the output's folders only for those. */
    static Unowned find(Mirror mirror, LongPredicate hasOwner, Predicate<Receipt> chosen) throws IOException {
        List<Receipt> candidates = new ArrayList<>();
        LongStream.Builder removed = LongStream.builder();
        new Receipts(mirror).scan(new Receipts.Visitor() {
            @Override
            public void visit(Receipt receipt) {
                if (!hasOwner.test(receipt.copy.id()) && chosen.test(receipt)) {
                    candidates.add(receipt);
                }
            }

            @Override
            public void note(RemovalNote note) {
                if (note.removal == Removal.DONE && !hasOwner.test(note.copyId)) {
                    removed.add(note.copyId);
                }
            }
        });
        Unowned found = new Unowned(new HashMap<>(), new HashMap<>());
        if (!candidates.isEmpty()) {
            found.locate(candidates, mirror, new CopyIds(removed.build()));
            found.present.keySet().removeIf(hasOwner::test);
        }
        return found;
    }

    private void locate(List<Receipt> candidates, Mirror mirror, CopyIds removed) throws IOException {
        // In this order, since a copy is set aside before it leaves its place.
        Map<String, Copy> inPlace = mirror.copiesAt(
                candidates.stream().map(receipt -> receipt.copy.target).collect(Collectors.toSet()));
        Map<String, List<Copy>> setAside =
                new SetAside(mirror).all().keySet().stream().collect(Collectors.groupingBy(copy -> copy.target));
        for (Receipt receipt : candidates) {
            String target = receipt.copy.target;
            List<Copy> copies = Stream.concat(
                            Stream.ofNullable(inPlace.get(target)), setAside.getOrDefault(target, List.of()).stream())
                    .filter(receipt::describes)
                    .toList();
            copies.forEach(copy -> present.merge(copy.id(), receipt.about(copy), Receipt::truer));
            if (copies.isEmpty() && removed.contains(receipt.copy.id())) {
                lost.put(receipt.copy.id(), receipt);
            }
        }
    }
}
