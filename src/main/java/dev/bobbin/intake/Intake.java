package dev.bobbin.intake;

import dev.bobbin.admission.Admission;
import dev.bobbin.dispatch.DispatchSettings;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.CommandLog;
import dev.bobbin.ledger.LedgerReader;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.tenant.TenantSettings;
import dev.bobbin.threads.Daemons;
import io.smallrye.reactive.messaging.kafka.api.IncomingKafkaRecordBatchMetadata;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jboss.logging.Logger;

/** Reads the request topics. Each tenant has a consumer and a thread of its own, so one's backlog holds up no other. */
@Singleton
public final class Intake {
    private static final Logger LOG = Logger.getLogger(Intake.class);

    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean stopped;
    private volatile boolean died;

    Intake(
            RequestChannels channels,
            Topics topics,
            Admission admission,
            CommandLog commands,
            KafkaClients kafka,
            LedgerView view,
            LedgerReader reader,
            DispatchSettings settings,
            TenantSettings tenants) {
        topics.byTenant().forEach((tenant, own) -> {
            if (!own.requests().isEmpty()) {
                Forwarder forwarder = new Forwarder(
                        tenant,
                        admission,
                        commands,
                        kafka,
                        new BackPressure(tenant, view, reader, settings.limits(tenants)));
                threads.add(Daemons.named("intake-" + tenant).newThread(() -> read(channels, own, forwarder)));
            }
        });
    }

    public void start() {
        threads.forEach(Thread::start);
    }

    public boolean hasDied() {
        return died;
    }

    public void stop() {
        stopped = true;
        threads.forEach(Thread::interrupt);
    }

    /** A batch is never failed, only left unacknowledged: whoever reads the partition next gets it again. */
    private void read(RequestChannels channels, Topics.OfTenant topics, Forwarder forwarder) {
        try {
            for (Message<?> batch : channels.open(topics)) {
                forwarder.forward(recordsOf(batch));
                var unused = batch.ack();
            }
            throw new IllegalStateException("The channel has ended");
        } catch (Throwable e) {
            if (!stopped) {
                died = true;
                LOG.errorf(e, "Intake from %s has stopped, and the service needs a restart", topics.requests());
            }
        }
    }

    @SuppressWarnings("unchecked") // The channel's deserializers give bytes.
    private static ConsumerRecords<byte[], byte[]> recordsOf(Message<?> batch) {
        return batch.getMetadata(IncomingKafkaRecordBatchMetadata.class)
                .orElseThrow()
                .getRecords();
    }
}
