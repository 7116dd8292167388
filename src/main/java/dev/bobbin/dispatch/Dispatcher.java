package dev.bobbin.dispatch;

import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.LedgerReader;
import dev.bobbin.model.state.Observation;
import dev.bobbin.threads.Daemons;
import dev.bobbin.threads.RestartingLoop;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.jboss.logging.Logger;

/** Stands by in the dispatchers' consumer group, and dispatches while this replica holds the commands partition. */
@Singleton
public final class Dispatcher {
    private static final Logger LOG = Logger.getLogger(Dispatcher.class);
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration TRIM_INTERVAL = Duration.ofMinutes(1);
    private static final Duration LOOK_INTERVAL = Duration.ofSeconds(2);
    private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(2);
    /** A standby learns of a clean stop from its next heartbeat. */
    private static final int HEARTBEAT_MS = 250;

    private final KafkaClients kafka;
    private final Topics topics;
    private final LedgerReader reader;
    private final Terms terms;
    private final WaitLog waitLog;
    private final TenantShares shares;
    private final ScheduledExecutorService chores = Daemons.scheduler("dispatcher-chores", 1);
    private final Duration sessionTimeout;
    private final RestartingLoop loop = new RestartingLoop("bobbin-dispatcher", this::participate);
    private final FailedTerms failures = new FailedTerms();
    private volatile boolean leading;

    Dispatcher(
            KafkaClients kafka,
            Topics topics,
            LedgerReader reader,
            Terms terms,
            WaitLog waitLog,
            TenantShares shares,
            DispatchSettings settings) {
        this.kafka = kafka;
        this.topics = topics;
        this.reader = reader;
        this.terms = terms;
        this.waitLog = waitLog;
        this.shares = shares;
        this.sessionTimeout = settings.sessionTimeout();
    }

    public RestartingLoop loop() {
        return loop;
    }

    public boolean isLeading() {
        return leading;
    }

    public FailedTerms failures() {
        return failures;
    }

    private void participate() throws InterruptedException {
        // A replica that is still reading the ledger must not be chosen over a warm one.
        reader.awaitLoaded();
        KafkaConsumer<byte[], byte[]> consumer = kafka.consumer(Map.of(
                ConsumerConfig.CLIENT_ID_CONFIG,
                "bobbin-dispatcher",
                ConsumerConfig.GROUP_ID_CONFIG,
                topics.dispatcher(),
                ConsumerConfig.GROUP_PROTOCOL_CONFIG,
                "classic",
                // A replica that joins leaves the leader where it is.
                ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
                CooperativeStickyAssignor.class.getName(),
                ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                (int) sessionTimeout.toMillis(),
                ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                HEARTBEAT_MS));
        try {
            Ownership ownership = new Ownership();
            consumer.subscribe(List.of(topics.commands().topic()), ownership);
            Inbox inbox = new Inbox(consumer);
            long joined = System.nanoTime();
            Chore restore = new Chore(chores, LOOK_INTERVAL.multipliedBy(5), terms::restoreTopics);
            while (loop.isRunning()) {
                inbox.poll(TICK);
                failures.noneSince(joined);
                restore.startIfDue();
                if (!consumer.assignment().isEmpty()) {
                    ownership.lost = false;
                    lead(consumer, ownership);
                }
            }
        } finally {
            // Leaving the group is what lets a standby take over at once.
            Thread.interrupted();
            consumer.close(CloseOptions.timeout(LEAVE_TIMEOUT));
        }
    }

    private void lead(KafkaConsumer<byte[], byte[]> consumer, Ownership ownership) throws InterruptedException {
        Inbox inbox = new Inbox(consumer);
        try (Term term = terms.begin(consumer, inbox::add)) {
            leading = true;
            LOG.info("This replica is now the dispatcher.");
            long began = System.nanoTime();
            AtomicBoolean topicReplaced = new AtomicBoolean();
            String topicId = term.commandsTopicId();
            List<Chore> duties = List.of(
                    new Chore(chores, TRIM_INTERVAL, terms::trimCommands),
                    new Chore(chores, LOOK_INTERVAL, () -> waitLog.write(Instant.now())),
                    new Chore(chores, LOOK_INTERVAL, shares::logChanges),
                    new Chore(
                            chores,
                            LOOK_INTERVAL,
                            () -> topicReplaced.compareAndSet(false, terms.commandsAreNot(topicId))));
            while (loop.isRunning()) {
                ConsumerRecords<byte[], byte[]> commands = inbox.poll(term.patience(TICK));
                if (ownership.lost) {
                    LOG.info("Another replica is the dispatcher now.");
                    return;
                }
                if (topicReplaced.get()) {
                    terms.restoreTopics();
                    throw new KafkaException(topics.commands().topic() + " has been deleted, or made again");
                }
                Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
                term.step(inbox.takeObservations(), commands, now);
                failures.noneSince(began);
                duties.forEach(Chore::startIfDue);
            }
        } catch (RuntimeException e) {
            failures.add(e);
            throw e;
        } finally {
            leading = false;
        }
    }

    /** Lets one thread wait for commands and observations at once. Each term has its own, so none hears of another's. */
    private static final class Inbox {
        private final KafkaConsumer<byte[], byte[]> consumer;
        private final Queue<Observation> observations = new ConcurrentLinkedQueue<>();
        private final AtomicBoolean waiting = new AtomicBoolean();

        Inbox(KafkaConsumer<byte[], byte[]> consumer) {
            this.consumer = consumer;
        }

        void add(Observation observation) {
            observations.add(observation);
            // Only a poll that is waiting is woken, or a stream of observations would starve the commands.
            if (waiting.compareAndSet(true, false)) {
                consumer.wakeup();
            }
        }

        ConsumerRecords<byte[], byte[]> poll(Duration patience) {
            waiting.set(true);
            try {
                boolean busy = !observations.isEmpty() && waiting.compareAndSet(true, false);
                return consumer.poll(busy ? Duration.ZERO : patience);
            } catch (WakeupException e) {
                return ConsumerRecords.empty();
            } finally {
                waiting.set(false);
            }
        }

        List<Observation> takeObservations() {
            List<Observation> taken = new ArrayList<>();
            for (Observation next = observations.poll(); next != null; next = observations.poll()) {
                taken.add(next);
            }
            return taken;
        }
    }

    /** Notices a loss even when the partition is back within the same poll: somebody else may have led in between. */
    private static final class Ownership implements ConsumerRebalanceListener {
        boolean lost;

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            lost |= !partitions.isEmpty();
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
    }
}
