package dev.bobbin.ledger.mail;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.RateLimiter;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.ReplyTopics;
import dev.bobbin.model.request.ReplyAddress;
import dev.bobbin.threads.Daemons;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Takes committed replies from the ledger to their topics, at least once. Those topics are the users' own and can be in any
 * state, so they are never part of the dispatcher's transaction, and no thread waits for one.
 */
public final class ReplyCourier implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ReplyCourier.class);
    private static final int TIMEOUT_MS = 10_000;
    /** How long a send may wait for a topic's metadata or for room in the buffer. */
    private static final int MAX_BLOCK_MS = 1_000;

    private static final int BUFFER_BYTES = 8 << 20;
    /** How much of the buffer one route may fill, so that a topic whose writes hang leaves room for the others. */
    private static final int ROUTE_BYTES = 256 << 10;

    private final KafkaClients kafka;
    private final ReplyTopics allowed;
    private final HeldReplies held;
    private final ReplyQueues queues = new ReplyQueues(this::drop);
    private final ExecutorService firstTries = Executors.newSingleThreadExecutor(Daemons.named("replies"));
    private final ExecutorService retries = Executors.newSingleThreadExecutor(Daemons.named("reply-retries"));
    private final RateLimiter dropWarnings = RateLimiter.create(0.1);
    private @Nullable KafkaProducer<byte[], byte[]> producer;
    private long lastOffset = -1;

    public ReplyCourier(KafkaClients kafka, ReplyTopics allowed, HeldReplies held) {
        this.kafka = kafka;
        this.allowed = allowed;
        this.held = held;
    }

    /** For the dispatcher's thread. It does not block. */
    public void startDue() {
        for (HeldReply reply : held.unsentAfter(lastOffset)) {
            lastOffset = reply.offset();
            HeldReply.Route route = reply.route();
            if (allowed.refusalOf(route.tenant(), route.address().topic()).isEmpty()) {
                queues.add(reply);
            } else {
                drop(reply, "the settings no longer allow that topic");
            }
        }
        queues.takeDue(Instant.now()).forEach(this::deliver);
    }

    /** A producer would wait for a topic that is missing, or have the broker create it, so the topic is looked up first. */
    private void deliver(ReplyQueues.Batch batch) {
        ReplyAddress address = batch.route().address();
        Delivery delivery = new Delivery(batch);
        var unused = kafka.admin()
                .describeTopics(List.of(address.topic()))
                .allTopicNames()
                .toCompletionStage()
                .thenComposeAsync(
                        found -> {
                            int partitions = requireNonNull(found.get(address.topic()))
                                    .partitions()
                                    .size();
                            if (requireNonNullElse(address.partition(), 0) >= partitions) {
                                throw new NoSuchPartition("The reply topic " + address.topic() + " has no partition "
                                        + address.partition() + ": its last is " + (partitions - 1) + ".");
                            }
                            return delivery.sendFrom(0);
                        },
                        delivery.thread)
                .whenComplete((done, failure) -> delivery.finish(failure));
    }

    private static final class NoSuchPartition extends KafkaException {
        private static final long serialVersionUID = 1;

        NoSuchPartition(String message) {
            super(message);
        }
    }

    /** One batch on its way. */
    private final class Delivery {
        private final ReplyQueues.Batch batch;
        private final Executor thread;
        private final Set<HeldReply> sent = ConcurrentHashMap.newKeySet();
        private volatile @Nullable Throwable refusal;

        Delivery(ReplyQueues.Batch batch) {
            this.batch = batch;
            this.thread = batch.isRetry() ? retries : firstTries;
        }

        CompletableFuture<?> sendFrom(int first) {
            List<CompletableFuture<?>> sending = new ArrayList<>();
            int next = first;
            for (int bytes = 0; next < batch.replies().size() && bytes < ROUTE_BYTES; next++) {
                HeldReply reply = batch.replies().get(next);
                Optional<Letter> letter = held.read(reply);
                if (letter.isEmpty()) {
                    sent.add(reply);
                } else {
                    bytes += requireNonNull(letter.get().value()).length;
                    sending.add(send(reply, letter.get()));
                }
            }
            int rest = next;
            CompletableFuture<?> all = CompletableFuture.allOf(sending.toArray(CompletableFuture<?>[]::new));
            return rest == batch.replies().size() ? all : all.thenComposeAsync(done -> sendFrom(rest), thread);
        }

        private CompletableFuture<?> send(HeldReply reply, Letter letter) {
            CompletableFuture<Boolean> answered = new CompletableFuture<>();
            Future<?> sending = producer().send(letter.to(batch.route().address()), (written, failure) -> {
                if (failure == null) {
                    sent.add(reply);
                    held.sent(reply);
                } else {
                    refusal = failure;
                }
                answered.complete(true);
            });
            // The send timed out waiting for metadata or buffer room, and so would each of the rest.
            if (sending.isDone() && refusal instanceof org.apache.kafka.common.errors.TimeoutException late) {
                throw late;
            }
            return answered;
        }

        void finish(@Nullable Throwable failure) {
            List<HeldReply> failed = batch.replies().stream()
                    .filter(reply -> !sent.contains(reply))
                    .toList();
            Throwable cause = failure == null ? refusal : failure;
            if (queues.finish(batch, failed, Instant.now()) && cause != null && !firstTries.isShutdown()) {
                warnOf(Throwables.getRootCause(cause));
            }
        }

        private void warnOf(Throwable cause) {
            if (cause instanceof NoSuchPartition) {
                LOG.warnf(
                        "%s The replies for it are retried for an hour. Correct the sender's kafka_replyPartition.",
                        cause.getMessage());
            } else {
                LOG.warnf(
                        "The reply topic %s refuses writes, so its replies are retried for an hour. Check that it exists,"
                                + " and the service's rights on it. The cause: %s",
                        batch.route().address().topic(), cause);
            }
        }
    }

    private void drop(HeldReply reply, String reason) {
        held.drop(reply);
        if (dropWarnings.tryAcquire()) {
            LOG.warnf(
                    "Replies for %s are dropped, because %s. The results topic has their results.",
                    reply.route().address().topic(), reason);
        }
    }

    /**
     * With no batching and no idempotence, a record that is refused affects no other. A batch that is larger than its
     * topic's {@code max.message.bytes} would also be sent again and again, and hold up every reply behind it.
     */
    private synchronized KafkaProducer<byte[], byte[]> producer() {
        if (firstTries.isShutdown()) {
            throw new KafkaException("The term has ended.");
        }
        if (producer == null) {
            producer = kafka.producer(Map.of(
                    ProducerConfig.CLIENT_ID_CONFIG,
                    "bobbin-replies",
                    ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG,
                    false,
                    ProducerConfig.BATCH_SIZE_CONFIG,
                    0,
                    ProducerConfig.BUFFER_MEMORY_CONFIG,
                    BUFFER_BYTES,
                    ProducerConfig.MAX_BLOCK_MS_CONFIG,
                    MAX_BLOCK_MS,
                    ProducerConfig.RETRY_BACKOFF_MS_CONFIG,
                    200,
                    ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
                    TIMEOUT_MS,
                    ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                    TIMEOUT_MS));
        }
        return producer;
    }

    @Override
    public synchronized void close() {
        firstTries.shutdownNow();
        retries.shutdownNow();
        if (producer != null) {
            producer.close(Duration.ZERO);
        }
    }
}
