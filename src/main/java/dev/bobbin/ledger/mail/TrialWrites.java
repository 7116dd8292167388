package dev.bobbin.ledger.mail;

import com.google.common.base.Throwables;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.TopicSetup;
import dev.bobbin.kafka.Topics;
import dev.bobbin.threads.Daemons;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.jboss.logging.Logger;

/**
 * Finds out when a topic takes writes again, by sending its oldest held letters in a transaction of its own and aborting
 * that. Each topic has a thread for it, since a write can hang for as long as its timeout.
 */
public final class TrialWrites implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(TrialWrites.class);
    private static final int TIMEOUT_MS = 5_000;
    private static final Duration PAUSE = Duration.ofSeconds(3);

    private final KafkaClients kafka;
    private final Topics topics;
    private final TopicSetup setup;
    private final HeldLetters held;
    private final TopicTrust trust;
    private final Set<Mailbox> onTrial = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("trial-write"));

    public TrialWrites(KafkaClients kafka, Topics topics, TopicSetup setup, HeldLetters held, TopicTrust trust) {
        this.kafka = kafka;
        this.topics = topics;
        this.setup = setup;
        this.held = held;
        this.trust = trust;
    }

    /** Starts a trial for each topic that has held letters and needs one. It does not block. */
    public void startDue() {
        for (Mailbox mailbox : held.counts().keySet()) {
            if (!trust.isProven(mailbox) && onTrial.add(mailbox)) {
                mailbox.topicIn(topics)
                        .ifPresentOrElse(
                                topic -> threads.execute(() -> tryUntilItWorks(mailbox, topic)),
                                () -> LOG.warnf(
                                        "The %s of tenant %s wait in the ledger, because that tenant is not in the settings.",
                                        mailbox.kind(), mailbox.tenant()));
            }
        }
    }

    private void tryUntilItWorks(Mailbox mailbox, String topic) {
        String reported = "";
        try {
            while (true) {
                try {
                    tryOnce(mailbox, topic);
                    break;
                } catch (KafkaException | IllegalStateException e) {
                    String cause = Throwables.getRootCause(e).getClass().getSimpleName();
                    if (!cause.equals(reported) && !threads.isShutdown()) {
                        LOG.warnf(
                                "The topic %s refuses writes, so its records wait in the ledger. Check its settings and the"
                                        + " service's rights on it. The cause: %s",
                                topic, Throwables.getRootCause(e));
                    }
                    reported = cause;
                    Thread.sleep(PAUSE.toMillis());
                }
            }
        } catch (InterruptedException closed) {
            return;
        }
        if (!reported.isEmpty()) {
            LOG.infof("The topic %s takes writes again.", topic);
        }
        trust.prove(mailbox);
        onTrial.remove(mailbox);
    }

    private void tryOnce(Mailbox mailbox, String topic) {
        setup.restore().forEach(LOG::debug);
        // Against a limit below its batch size, a producer would split and resend one batch until it timed out.
        setup.wrongSettingsOf(topic).stream().findFirst().ifPresent(problem -> {
            throw new KafkaException(problem);
        });
        KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of(
                ProducerConfig.CLIENT_ID_CONFIG,
                "bobbin-trial-" + topic,
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                topics.dispatcher() + ".trial." + topic,
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                3 * TIMEOUT_MS,
                ProducerConfig.MAX_BLOCK_MS_CONFIG,
                TIMEOUT_MS,
                ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
                TIMEOUT_MS,
                ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                TIMEOUT_MS,
                ProducerConfig.RETRY_BACKOFF_MS_CONFIG,
                200));
        try {
            producer.initTransactions();
            producer.beginTransaction();
            // As many as a delivery would send, so that every partition and the size of a batch are tried.
            List<Future<?>> sent = new ArrayList<>();
            for (HeldLetters.Held waiting :
                    held.oldest(mailbox, Outbox.MAX_DELIVERED_AT_ONCE, Outbox.MAX_BYTES_AT_ONCE)) {
                sent.add(KafkaClients.send(producer, waiting.letter().to(topic)));
            }
            sent.forEach(KafkaClients::get);
            producer.abortTransaction();
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
