package dev.bobbin.intake;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.bobbin.admission.Admission;
import dev.bobbin.dispatch.DispatchSettings;
import dev.bobbin.job.Command;
import dev.bobbin.job.Origin;
import dev.bobbin.job.RawRequest;
import dev.bobbin.ledger.CommandLog;
import dev.bobbin.ledger.KafkaClients;
import dev.bobbin.ledger.LedgerReader;
import dev.bobbin.ledger.LedgerView;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/** Forwards the request topics' records to the dispatcher, in order. A record is acknowledged once its command is durable. */
@Singleton
public final class Intake {
    private static final Logger LOG = Logger.getLogger(Intake.class);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(500);

    private final Admission admission;
    private final CommandLog commands;
    private final KafkaClients kafka;
    private final BackPressure backPressure;
    // Its own thread, because it may block for hours, which Vert.x's workers would report as a fault.
    private final ExecutorService thread = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
            .setNameFormat("bobbin-intake")
            .setDaemon(true)
            .build());
    private volatile boolean died;

    Intake(
            Admission admission,
            CommandLog commands,
            KafkaClients kafka,
            LedgerView view,
            LedgerReader reader,
            DispatchSettings settings) {
        this.admission = admission;
        this.commands = commands;
        this.kafka = kafka;
        this.backPressure = new BackPressure(view, reader, settings.limits());
    }

    /** The batch is never failed, only left unacknowledged: whoever reads the partition next gets it again. */
    @Incoming("requests")
    CompletionStage<Void> receive(ConsumerRecords<byte[], byte[]> batch) {
        CompletableFuture<Void> durable = new CompletableFuture<>();
        if (!thread.isShutdown()) {
            thread.execute(() -> {
                try {
                    forward(batch);
                    durable.complete(null);
                } catch (InterruptedException | InterruptException e) {
                    // The service is stopping.
                } catch (Throwable e) {
                    died = true;
                    LOG.error("Intake has stopped, and the service needs a restart", e);
                }
            });
        }
        return durable;
    }

    public boolean hasDied() {
        return died;
    }

    public void stop() {
        thread.shutdownNow();
    }

    private void forward(ConsumerRecords<byte[], byte[]> batch) throws InterruptedException {
        for (TopicPartition partition : batch.partitions()) {
            String topicId = untilDone(() -> kafka.topicId(partition.topic()));
            List<ConsumerRecord<byte[], byte[]>> records = batch.records(partition);
            for (int from = 0; from < records.size(); ) {
                int to = (int) Math.min(records.size(), (long) from + backPressure.awaitRoom());
                send(records.subList(from, to), topicId);
                from = to;
            }
        }
    }

    private void send(List<ConsumerRecord<byte[], byte[]>> records, String topicId) throws InterruptedException {
        List<Command> admitted = new ArrayList<>();
        long follows = -1;
        long bytes = 0;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Origin origin = new Origin.Kafka(
                    record.topic(), topicId, record.partition(), record.offset(), record.timestamp(), follows);
            List<RawRequest.Header> headers = new ArrayList<>();
            record.headers().forEach(header -> headers.add(new RawRequest.Header(header.key(), header.value())));
            admitted.add(admission.admit(origin, RawRequest.capped(record.key(), record.value(), headers), Map.of()));
            follows = record.offset();
            bytes += record.serializedValueSize();
        }
        backPressure.forwarded(untilDone(() -> commands.append(admitted)), bytes);
    }

    private static <T> T untilDone(Supplier<T> call) throws InterruptedException {
        for (boolean first = true; ; first = false) {
            try {
                return call.get();
            } catch (KafkaException e) {
                if (first && !Thread.currentThread().isInterrupted()) {
                    LOG.warnf("Requests wait in their topic until Kafka answers: %s", e);
                }
                Thread.sleep(RETRY_PAUSE.toMillis());
            }
        }
    }
}
