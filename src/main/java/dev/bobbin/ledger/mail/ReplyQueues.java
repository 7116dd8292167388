package dev.bobbin.ledger.mail;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.bobbin.ledger.mail.HeldReply.Route;
import dev.bobbin.model.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;

/**
 * Which replies to send when, and which to give up. Each route has its own queue and its own back-off. A new reply is
 * tried at once, so neither another route nor a reply that its topic refuses delays it.
 */
final class ReplyQueues {
    static final Duration LIFETIME = Duration.ofHours(1);
    static final int MAX_OF_A_TENANT = 20_000;
    /** The dispatcher starts one batch of a route in each of its steps, which are 100 ms apart when it is idle. */
    private static final int MAX_BATCH = 1_000;
    /** Each route's batch costs a call on the admin client, which the whole service shares. */
    static final int MAX_ROUTES_AT_ONCE = 20;

    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));

    /** {@code isRetry} says that each of them has failed before. */
    record Batch(Route route, List<HeldReply> replies, boolean isRetry) {}

    private static final class Line {
        final Deque<HeldReply> fresh = new ArrayDeque<>();
        final Deque<HeldReply> failed = new ArrayDeque<>();
        boolean busy;
        int failures;
        Instant retryTime = Instant.MIN;

        int size() {
            return fresh.size() + failed.size();
        }
    }

    private final BiConsumer<HeldReply, String> drop;
    private final Map<Route, Line> lines = new LinkedHashMap<>();
    private final Multiset<String> counts = HashMultiset.create();

    /** {@code drop} is told of each reply that is given up, with the reason. */
    ReplyQueues(BiConsumer<HeldReply, String> drop) {
        this.drop = drop;
    }

    synchronized void add(HeldReply reply) {
        Route route = reply.route();
        if (counts.count(route.tenant()) >= MAX_OF_A_TENANT) {
            makeRoom(route.tenant());
        }
        lines.computeIfAbsent(route, unused -> new Line()).fresh.add(reply);
        counts.add(route.tenant());
    }

    /** Drops a tenth of the tenant's replies, from its longest queues, so that this need not run for every new reply. */
    private void makeRoom(String tenant) {
        PriorityQueue<Line> longest =
                new PriorityQueue<>(Comparator.comparingInt(Line::size).reversed());
        lines.forEach((route, line) -> {
            if (route.tenant().equals(tenant)) {
                longest.add(line);
            }
        });
        for (int left = MAX_OF_A_TENANT / 10; left > 0 && longest.element().size() > 0; left--) {
            Line line = longest.remove();
            counts.remove(tenant);
            drop.accept(
                    (line.failed.isEmpty() ? line.fresh : line.failed).remove(),
                    "the tenant has " + MAX_OF_A_TENANT + " waiting");
            longest.add(line);
        }
    }

    /** A route has one batch out at a time, so each must be {@link #finish finished}. */
    synchronized List<Batch> takeDue(Instant now) {
        lines.values().removeIf(line -> !line.busy && line.size() == 0);
        List<Batch> due = new ArrayList<>();
        int firstTries = 0;
        int retries = 0;
        for (Map.Entry<Route, Line> entry : lines.entrySet()) {
            Line line = entry.getValue();
            boolean isRetry = line.fresh.isEmpty();
            if (!line.busy
                    && !(isRetry && now.isBefore(line.retryTime))
                    && (isRetry ? retries++ : firstTries++) < MAX_ROUTES_AT_ONCE) {
                Deque<HeldReply> source = isRetry ? line.failed : line.fresh;
                List<HeldReply> replies = new ArrayList<>();
                while (!source.isEmpty() && replies.size() < MAX_BATCH) {
                    replies.add(source.remove());
                }
                line.busy = true;
                due.add(new Batch(entry.getKey(), replies, isRetry));
            }
        }
        // To the back, so that routes take turns.
        due.forEach(batch -> lines.put(batch.route, lines.remove(batch.route)));
        return due;
    }

    /** Returns whether this is the first failure of a route that was working. */
    synchronized boolean finish(Batch batch, List<HeldReply> failed, Instant now) {
        Line line = requireNonNull(lines.get(batch.route));
        boolean wasWorking = line.failures == 0;
        line.busy = false;
        counts.remove(batch.route.tenant(), batch.replies.size());
        line.failed.addAll(failed);
        counts.add(batch.route.tenant(), failed.size());
        if (batch.isRetry && !failed.isEmpty()) {
            expire(line, batch.route, now);
        }
        if (failed.isEmpty()) {
            line.failures = batch.isRetry ? 0 : line.failures;
        } else if (batch.isRetry || wasWorking) {
            line.retryTime = now.plus(BACKOFF.after(++line.failures));
        }
        return wasWorking && !failed.isEmpty();
    }

    private void expire(Line line, Route route, Instant now) {
        for (Iterator<HeldReply> replies = line.failed.iterator(); replies.hasNext(); ) {
            HeldReply reply = replies.next();
            if (reply.time().plus(LIFETIME).isBefore(now)) {
                replies.remove();
                counts.remove(route.tenant());
                drop.accept(reply, "the topic has refused them for an hour");
            }
        }
    }
}
