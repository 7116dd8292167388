package dev.bobbin.ledger.mail;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.bobbin.ledger.records.RecordSource;
import dev.bobbin.model.Json;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/**
 * The replies that wait in the ledger for the {@link ReplyCourier}. Only their places are in memory. They are no part of
 * a tenant's backlog, since a reply topic must hold up nothing else.
 */
public final class HeldReplies {
    private final RecordSource ledger;
    private final Map<String, HeldReply> byKey = new HashMap<>();
    private final NavigableMap<Long, HeldReply> unsent = new TreeMap<>();
    private final Set<String> spent = new LinkedHashSet<>();
    private final Multiset<String> held = HashMultiset.create();
    private final Multiset<String> dropped = HashMultiset.create();

    HeldReplies(RecordSource ledger) {
        this.ledger = ledger;
    }

    /** Without an offset, the reply has left the ledger. */
    synchronized void put(String key, OptionalLong offset) {
        HeldReply before = byKey.remove(key);
        if (before != null) {
            unsent.remove(before.offset());
            spent.remove(key);
            held.remove(before.route().tenant());
        }
        offset.ifPresent(at -> {
            HeldReply reply = new HeldReply(key, at);
            byKey.put(key, reply);
            unsent.put(at, reply);
            held.add(reply.route().tenant());
        });
    }

    /** Oldest first. */
    synchronized List<HeldReply> unsentAfter(long offset) {
        return List.copyOf(unsent.tailMap(offset, false).values());
    }

    /** Empty if it has left the ledger meanwhile. */
    Optional<Letter> read(HeldReply reply) {
        return ledger.at(reply.offset()).map(stored -> Json.read(stored.json(), Letter.class));
    }

    /** Has the next transaction delete it. */
    synchronized void sent(HeldReply reply) {
        if (unsent.remove(reply.offset()) != null) {
            spent.add(reply.key());
        }
    }

    synchronized void drop(HeldReply reply) {
        dropped.add(reply.route().tenant());
        sent(reply);
    }

    synchronized List<String> spentKeys() {
        return List.copyOf(spent);
    }

    public synchronized int countOf(String tenant) {
        return held.count(tenant);
    }

    /** By this replica, since it started. */
    public synchronized int droppedOf(String tenant) {
        return dropped.count(tenant);
    }
}
