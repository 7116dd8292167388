package dev.bobbin.notify;

import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.AtomicLongMap;
import dev.bobbin.model.Json;
import dev.bobbin.notify.PendingPosts.Post;
import dev.bobbin.threads.RestartingLoop;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Posts results to one webhook, on a thread and in a consumer group of its own, so that it can delay nothing else. */
public final class WebhookSender {
    private static final Logger LOG = Logger.getLogger(WebhookSender.class);
    private static final Duration POLL = Duration.ofMillis(200);

    private final Webhook hook;
    private final List<String> topics;
    private final Function<PendingPosts, ResultFeed> feeds;
    private final WebhookClient client;
    private final RestartingLoop loop;
    private final AtomicLongMap<WebhookOutcome> outcomes = AtomicLongMap.create();
    private volatile @Nullable Instant behindSince;
    private boolean failing;

    WebhookSender(Webhook hook, List<String> topics, Function<PendingPosts, ResultFeed> feeds) {
        this.hook = hook;
        this.topics = topics;
        this.feeds = feeds;
        this.client = new WebhookClient(hook);
        this.loop = new RestartingLoop("bobbin-webhook-" + hook.name(), this::send);
    }

    public String name() {
        return hook.name();
    }

    /** On this replica, since it started. */
    public long countOf(WebhookOutcome outcome) {
        return outcomes.get(outcome);
    }

    /** The age of the oldest result that this replica has yet to deliver, or how long it has failed to read any. */
    public Duration delay(Instant now) {
        Instant since = behindSince;
        return since == null ? Duration.ZERO : Duration.between(since, now);
    }

    RestartingLoop loop() {
        return loop;
    }

    private void send() throws InterruptedException {
        PendingPosts pending = new PendingPosts();
        try (ResultFeed feed = feeds.apply(pending)) {
            feed.subscribe(topics);
            while (loop.isRunning()) {
                boolean busy = pending.due(Instant.now()).isPresent();
                feed.poll(busy ? Duration.ZERO : POLL)
                        .forEach(record -> postFor(record).ifPresent(pending::add));
                feed.commit();
                if (feed.isReading()) {
                    behindSince = pending.oldest().orElse(null);
                }
                Optional<Post> due = pending.due(Instant.now());
                if (due.isPresent()) {
                    post(due.get(), pending);
                }
            }
        } catch (KafkaException e) {
            behindSince = requireNonNullElseGet(behindSince, Instant::now);
            throw e;
        }
    }

    private Optional<Post> postFor(ConsumerRecord<byte[], byte[]> record) {
        try {
            if (record.value() == null || !hook.wants(Json.read(record.value(), JsonNode.class))) {
                return Optional.empty();
            }
        } catch (UncheckedIOException e) {
            LOG.warnf(
                    "Webhook %s skips offset %d of %s, which is not JSON.",
                    hook.name(), record.offset(), record.topic());
            return Optional.empty();
        }
        // A result has its job's id and times, so no two are alike.
        String id =
                "msg_" + Hashing.sha256().hashBytes(record.value()).toString().substring(0, 32);
        return Optional.of(new Post(
                new TopicPartition(record.topic(), record.partition()),
                record.offset(),
                id,
                Instant.ofEpochMilli(record.timestamp()),
                hook.bodyFor(record.value())));
    }

    private void post(Post post, PendingPosts pending) throws InterruptedException {
        WebhookClient.Answer answer = client.post(post.id, post.body);
        WebhookOutcome outcome = pending.settle(post, answer, Instant.now());
        outcomes.incrementAndGet(outcome);
        if (outcome == WebhookOutcome.GIVEN_UP) {
            LOG.warnf(
                    "Webhook %s gives up the result at offset %d of %s. Its receiver takes others, and refuses this one with %s.",
                    hook.name(), post.offset, post.partition, answer.text());
        } else if (outcome == WebhookOutcome.FAILED && !failing) {
            LOG.warnf(
                    "Webhook %s fails, and its results will be posted again. The cause: %s",
                    hook.name(), answer.text());
        } else if (outcome == WebhookOutcome.DELIVERED && failing) {
            LOG.infof("Webhook %s takes results again.", hook.name());
        }
        failing = outcome == WebhookOutcome.FAILED;
    }
}
