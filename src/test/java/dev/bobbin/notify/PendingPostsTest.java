package dev.bobbin.notify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.notify.PendingPosts.Post;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PendingPostsTest {
    private static final TopicPartition RESULTS = new TopicPartition("results", 0);

    private final PendingPosts pending = new PendingPosts();
    private Instant now = Instant.EPOCH;
    private long next;

    @Test
    void thePauseDoublesUpToFiveMinutesAndRetryAfterHoldsEveryResult() {
        Post post = add();
        List<Long> tries = new ArrayList<>();
        for (; tries.size() < 12; now = now.plusSeconds(1)) {
            pending.due(now).ifPresent(due -> {
                tries.add(now.getEpochSecond());
                answer(due, 500);
            });
        }
        assertThat(tries).containsExactly(0L, 1L, 3L, 7L, 15L, 31L, 63L, 127L, 255L, 511L, 811L, 1_111L);

        pending.settle(post, new WebhookClient.Answer(429, Duration.ofSeconds(30), ""), now);
        Post later = add();
        assertThat(pending.due(now.plusSeconds(29))).isEmpty();
        assertThat(pending.due(now.plusSeconds(30))).contains(later);
    }

    @Test
    void aResultIsGivenUpOnlyOnceItsReceiverTakesOthers() {
        Post refused = add();
        for (int i = 0; i < 100; i++) {
            assertThat(answer(refused, 400)).isEqualTo(WebhookOutcome.FAILED);
        }

        answer(add(), 200);
        assertThat(pending.firstOffsetIn(RESULTS)).hasValue(refused.offset);
        assertThat(answer(refused, 400)).isEqualTo(WebhookOutcome.GIVEN_UP);
        assertThat(pending.firstOffsetIn(RESULTS)).isEmpty();
    }

    @Test
    void throughRandomOutagesTheOffsetNeverPassesAResultThatWasNotDelivered() {
        Random random = new Random(1);
        TreeSet<Long> undelivered = new TreeSet<>();
        for (int status = 200; next < 2_000 || !undelivered.isEmpty(); now = now.plusSeconds(1)) {
            if (next < 2_000 && !pending.isFull()) {
                undelivered.add(add().offset);
            }
            status = random.nextInt(100) == 0
                    ? List.of(200, 200, 0, 301, 401, 404, 410, 503).get(random.nextInt(8))
                    : status;
            Post due = pending.due(now).orElse(null);
            if (due != null && answer(due, status) == WebhookOutcome.DELIVERED) {
                assertThat(status).isEqualTo(200);
                undelivered.remove(due.offset);
            }
            assertThat(undelivered.size()).isLessThanOrEqualTo(PendingPosts.MAX_POSTS);
            assertThat(pending.firstOffsetIn(RESULTS).orElse(next))
                    .isEqualTo(undelivered.isEmpty() ? next : undelivered.first());
        }
    }

    private Post add() {
        Post post = new Post(RESULTS, next++, "id", now, new byte[1]);
        pending.add(post);
        return post;
    }

    private WebhookOutcome answer(Post post, int status) {
        return pending.settle(post, new WebhookClient.Answer(status, Duration.ZERO, ""), now);
    }
}
