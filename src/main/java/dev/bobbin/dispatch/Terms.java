package dev.bobbin.dispatch;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.decide.Decider;
import dev.bobbin.engine.Engine;
import dev.bobbin.engine.Engines;
import dev.bobbin.jobtype.CleanUpHook;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.TopicSetup;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.ledger.LedgerWriter;
import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Snapshot;
import dev.bobbin.tenant.TenantSettings;
import dev.bobbin.tenant.Tenants;
import io.quarkus.arc.All;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.jboss.logging.Logger;

/** Takes over from whoever dispatched before. */
@Singleton
final class Terms {
    private final KafkaClients kafka;
    private final Topics topics;
    private final TopicSetup setup;
    private final LedgerView view;
    private final Hadoop hadoop;
    private final JobTypes types;
    private final Engines engines;
    private final Tenants tenants;
    private final Users users;
    private final Limits limits;
    private final List<CommitListener> listeners;
    private final List<CleanUpHook> cleanUpHooks;

    Terms(
            KafkaClients kafka,
            Topics topics,
            TopicSetup setup,
            LedgerView view,
            Hadoop hadoop,
            JobTypes types,
            Engines engines,
            Tenants tenants,
            Users users,
            DispatchSettings settings,
            TenantSettings tenantSettings,
            @All List<CleanUpHook> cleanUpHooks,
            @All List<CommitListener> listeners) {
        this.kafka = kafka;
        this.topics = topics;
        this.setup = setup;
        this.view = view;
        this.hadoop = hadoop;
        this.types = types;
        this.engines = engines;
        this.tenants = tenants;
        this.users = users;
        this.limits = settings.limits(tenantSettings);
        this.listeners = listeners;
        this.cleanUpHooks = cleanUpHooks;
    }

    /** Fences the old leader, catches up, moves the consumer to the first undecided command, and resumes every job. */
    Term begin(KafkaConsumer<byte[], byte[]> consumer, Consumer<Observation> observer) throws InterruptedException {
        setup.restoreOutputs().forEach(Logger.getLogger(Terms.class)::error);
        String installation = kafka.topicId(topics.ledger().topic());
        String commandsId = kafka.topicId(topics.commands().topic());
        LedgerWriter writer = new LedgerWriter(kafka, topics, view, consumer::groupMetadata);
        try {
            writer.takeOver(Instant.now());
        } catch (InterruptedException | RuntimeException e) {
            writer.close();
            throw e;
        }
        Checkpoint last = view.checkpoint();
        Checkpoint start =
                last.commandsTopicId().equals(commandsId) ? last : new Checkpoint(commandsId, 0, last.nextSequence());
        consumer.seek(topics.commands(), start.nextCommandOffset());

        Map<EngineKind, Engine> opened = engines.open(installation);
        Workspace workspace = new Workspace(hadoop, installation, tenants, users, cleanUpHooks);
        Effects effects = new Effects(
                opened, new Steps(hadoop, types, opened, workspace, view.jobs(), tenants, users), workspace, observer);
        Snapshot snapshot = view.snapshot();
        effects.start(view::hasEnded);
        snapshot.active().forEach(effects::follow);
        return new Term(writer, new Decider(snapshot, view.jobs(), limits, Instant.now()), effects, listeners, start);
    }

    /** The commands topic never expires by time. It does not matter if this fails: it is called again. */
    void trimCommands() {
        Checkpoint decided = view.checkpoint();
        if (decided.commandsTopicId().equals(kafka.topicId(topics.commands().topic()))) {
            kafka.admin()
                    .deleteRecords(
                            Map.of(topics.commands(), RecordsToDelete.beforeOffset(decided.nextCommandOffset())));
        }
    }
}
