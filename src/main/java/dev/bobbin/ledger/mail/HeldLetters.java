package dev.bobbin.ledger.mail;

import dev.bobbin.ledger.records.RecordSource;
import dev.bobbin.ledger.records.StoredRecord;
import dev.bobbin.model.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** The letters that wait in the ledger until their topic takes writes again. Only their places are in memory. */
public final class HeldLetters {
    /** A letter with its key in the ledger. */
    record Held(String key, Letter letter) {}

    private final RecordSource ledger;
    private final Map<Mailbox, Map<String, Long>> offsets = new HashMap<>();
    private final HeldReplies replies;

    public HeldLetters(RecordSource ledger) {
        this.ledger = ledger;
        this.replies = new HeldReplies(ledger);
    }

    public HeldReplies replies() {
        return replies;
    }

    /** Without an offset, the letter has been delivered. */
    public synchronized void put(String key, OptionalLong offset) {
        if (HeldReply.isKey(key)) {
            replies.put(key, offset);
        }
        Mailbox.inKey(key).ifPresent(mailbox -> {
            Map<String, Long> held = offsets.computeIfAbsent(mailbox, empty -> new LinkedHashMap<>());
            offset.ifPresentOrElse(at -> held.put(key, at), () -> held.remove(key));
            if (held.isEmpty()) {
                offsets.remove(mailbox);
            }
        });
    }

    public synchronized Map<Mailbox, Integer> counts() {
        return offsets.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, held -> held.getValue().size()));
    }

    public synchronized int countOf(String tenant) {
        return Arrays.stream(Mailbox.Kind.values())
                .mapToInt(kind -> offsets.getOrDefault(new Mailbox(tenant, kind), Map.of())
                        .size())
                .sum();
    }

    synchronized boolean hasAny(Mailbox mailbox) {
        return offsets.containsKey(mailbox);
    }

    /** At least one, if any is held, and no more once they come to {@code maxBytes}. */
    List<Held> oldest(Mailbox mailbox, int maxLetters, long maxBytes) {
        List<Held> letters = new ArrayList<>();
        long bytes = 0;
        for (Map.Entry<String, Long> place : places(mailbox, maxLetters)) {
            Optional<StoredRecord> stored = ledger.at(place.getValue());
            if (stored.isEmpty() || bytes >= maxBytes) {
                break;
            }
            letters.add(new Held(place.getKey(), Json.read(stored.get().json(), Letter.class)));
            bytes += stored.get().json().length;
        }
        return letters;
    }

    private synchronized List<Map.Entry<String, Long>> places(Mailbox mailbox, int limit) {
        return offsets.getOrDefault(mailbox, Map.of()).entrySet().stream()
                .limit(limit)
                .map(Map.Entry::copyOf)
                .toList();
    }
}
