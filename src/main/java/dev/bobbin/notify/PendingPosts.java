package dev.bobbin.notify;

import com.google.common.collect.Comparators;
import dev.bobbin.model.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * The results that one webhook has read and not yet delivered. Each has its own back-off, so one that the receiver refuses
 * keeps no other waiting. The rest of a backlog stays in Kafka.
 */
final class PendingPosts {
    static final int MAX_POSTS = 100;
    static final int MAX_BYTES = 4 << 20;
    static final int MAX_REFUSALS = 5;

    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));
    /** The statuses that can be about one body, and not about the receiver. */
    private static final Set<Integer> REFUSALS = Set.of(400, 413, 422);

    /** One result. Its id is the same on every try, by any replica. */
    static final class Post {
        final TopicPartition partition;
        final long offset;
        final String id;
        final Instant time;
        final byte[] body;
        private Instant nextTry = Instant.MIN;
        private int failures;
        private int refusals;
        private long deliveredAtLastTry;

        Post(TopicPartition partition, long offset, String id, Instant time, byte[] body) {
            this.partition = partition;
            this.offset = offset;
            this.id = id;
            this.time = time;
            this.body = body;
        }
    }

    private final List<Post> posts = new ArrayList<>();
    private Instant quietUntil = Instant.MIN;
    private long delivered;

    void add(Post post) {
        posts.add(post);
    }

    boolean isFull() {
        return posts.size() >= MAX_POSTS
                || posts.stream().mapToLong(post -> post.body.length).sum() >= MAX_BYTES;
    }

    /** Of those that are due, the one that has been so for longest. A new one comes before any retry. */
    Optional<Post> due(Instant now) {
        return posts.stream()
                .min(Comparator.comparing(post -> post.nextTry))
                .filter(post -> !now.isBefore(post.nextTry) && !now.isBefore(quietUntil));
    }

    /**
     * A result is given up only when the receiver keeps refusing it and has just taken another. A receiver with the wrong
     * secret may answer 400 to everything, and must lose nothing.
     */
    WebhookOutcome settle(Post post, WebhookClient.Answer answer, Instant now) {
        if (answer.isSuccess()) {
            delivered++;
            posts.remove(post);
            return WebhookOutcome.DELIVERED;
        }
        if (REFUSALS.contains(answer.status())
                && ++post.refusals >= MAX_REFUSALS
                && delivered > post.deliveredAtLastTry) {
            posts.remove(post);
            return WebhookOutcome.GIVEN_UP;
        }
        post.deliveredAtLastTry = delivered;
        post.nextTry = now.plus(BACKOFF.after(++post.failures));
        quietUntil = now.plus(Comparators.min(answer.retryAfter(), BACKOFF.longest()));
        return WebhookOutcome.FAILED;
    }

    /** Where another replica would have to start, to miss nothing. */
    OptionalLong firstOffsetIn(TopicPartition partition) {
        return posts.stream()
                .filter(post -> post.partition.equals(partition))
                .mapToLong(post -> post.offset)
                .min();
    }

    Optional<Instant> oldest() {
        return posts.stream().map(post -> post.time).min(Comparator.naturalOrder());
    }

    void forget(Collection<TopicPartition> partitions) {
        posts.removeIf(post -> partitions.contains(post.partition));
    }
}
