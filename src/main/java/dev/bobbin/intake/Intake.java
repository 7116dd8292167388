package dev.bobbin.intake;

import dev.bobbin.dispatch.DispatchSettings;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.TopicIds;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.CommandLog;
import dev.bobbin.ledger.LedgerReader;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.tenant.TenantSettings;
import dev.bobbin.threads.Daemons;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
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
            CommandLog commands,
            KafkaClients kafka,
            LedgerView view,
            LedgerReader reader,
            DispatchSettings settings,
            TenantSettings tenants) {
        RequestTopicIds ids = new RequestTopicIds(new TopicIds(kafka), view, topics);
        topics.byTenant().forEach((tenant, own) -> {
            if (!own.requests().isEmpty()) {
                ChannelInflow channel = new ChannelInflow();
                RewindingInflow inflow =
                        new RewindingInflow(channel, new TopicIds(kafka), partition -> channels.rewind(own, partition));
                Forwarder forwarder =
                        new Forwarder(tenant, inflow, ids::of, commands::append, view, settings.limits(tenants));
                Runnable open = () -> channels.open(own).subscribe(channel);
                threads.add(
                        Daemons.named("intake-" + tenant).newThread(() -> read(reader, inflow, open, own, forwarder)));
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

    private void read(
            LedgerReader reader, RewindingInflow inflow, Runnable open, Topics.OfTenant topics, Forwarder forwarder) {
        try {
            // Until then the backlog is not known, and another replica can have the partitions.
            reader.awaitLoaded();
            inflow.watch(topics.requests());
            open.run();
            while (!stopped) {
                forwarder.step();
            }
        } catch (Throwable e) {
            if (!stopped) {
                died = true;
                LOG.errorf(e, "Intake from %s has stopped, and the service needs a restart", topics.requests());
            }
        }
    }
}
