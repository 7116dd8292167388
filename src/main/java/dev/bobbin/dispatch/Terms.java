package dev.bobbin.dispatch;

import dev.bobbin.admission.Admission;
import dev.bobbin.admission.TopicGrants;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.decide.Decider;
import dev.bobbin.engine.Engines;
import dev.bobbin.engine.OpenEngines;
import dev.bobbin.jobtype.CleanUpHook;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.ReplyTopics;
import dev.bobbin.kafka.TopicIds;
import dev.bobbin.kafka.TopicSetup;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.ledger.LedgerWriter;
import dev.bobbin.ledger.mail.Outbox;
import dev.bobbin.ledger.mail.ReplyCourier;
import dev.bobbin.ledger.mail.TopicTrust;
import dev.bobbin.ledger.mail.TrialWrites;
import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Snapshot;
import dev.bobbin.tenant.ConfSettings;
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
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jboss.logging.Logger;

/** Takes over from whoever dispatched before. */
@Singleton
final class Terms {
    private final KafkaClients kafka;
    private final Topics topics;
    private final TopicSetup setup;
    private final LedgerView view;
    private final Identities identities;
    private final Hadoop hadoop;
    private final JobTypes types;
    private final Engines engines;
    private final Tenants tenants;
    private final ConfSettings conf;
    private final Users users;
    private final Admission admission;
    private final TopicGrants topicGrants;
    private final ReplyTopics replyTopics;
    private final TopicTrust trust = new TopicTrust();
    private final Limits limits;
    private final int waitForRate;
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
            ConfSettings conf,
            Users users,
            Admission admission,
            TopicGrants topicGrants,
            ReplyTopics replyTopics,
            DispatchSettings settings,
            TenantSettings tenantSettings,
            @All List<CleanUpHook> cleanUpHooks,
            @All List<CommitListener> listeners) {
        this.kafka = kafka;
        this.topics = topics;
        this.setup = setup;
        this.view = view;
        this.identities = new Identities(kafka, topics, view);
        this.hadoop = hadoop;
        this.types = types;
        this.engines = engines;
        this.tenants = tenants;
        this.conf = conf;
        this.users = users;
        this.admission = admission;
        this.topicGrants = topicGrants;
        this.replyTopics = replyTopics;
        this.limits = settings.limits(tenantSettings);
        this.waitForRate = settings.waitForRate();
        this.listeners = listeners;
        this.cleanUpHooks = cleanUpHooks;
    }

    /** Fences the old leader, catches up, moves the consumer to the first undecided command, and resumes every job. */
    Term begin(KafkaConsumer<byte[], byte[]> consumer, Consumer<Observation> observer) throws InterruptedException {
        restoreTopics();
        trust.dropProofs();
        Outbox outbox = new Outbox(topics, view.letters(), trust);
        LedgerWriter writer = new LedgerWriter(kafka, topics, view, outbox, consumer::groupMetadata);
        Checkpoint start;
        String installation;
        try {
            writer.takeOver(Instant.now());
            Decisions changes = new Decisions();
            installation = identities.installation(changes);
            start = identities.resumed();
            if (!changes.isEmpty() || !start.equals(view.checkpoint())) {
                // Intake learns from this if the offsets start anew.
                writer.commit(changes, start);
            }
        } catch (InterruptedException | RuntimeException e) {
            writer.close();
            throw e;
        }
        consumer.seek(topics.commands(), start.nextCommandOffset());

        OpenEngines opened = engines.open(installation);
        Workspace workspace = new Workspace(hadoop, installation, tenants, users, cleanUpHooks);
        Effects effects = new Effects(
                opened, new Steps(types, opened, workspace, view.jobs(), tenants, conf, users), workspace, observer);
        Snapshot snapshot = view.snapshot();
        effects.start(view::hasEnded);
        snapshot.active().forEach(effects::follow);
        DataWatcher data = new DataWatcher(
                new DataLookout(tenants, users, () -> opened.cluster().conf()), waitForRate, observer);
        snapshot.active().forEach(data::follow);
        return new Term(
                writer,
                new Decider(
                        snapshot,
                        view.jobs(),
                        view.letters()::countOf,
                        admission::isRepeat,
                        admission.filling(),
                        limits,
                        Instant.now()),
                envelope -> topicGrants.check(admission.admit(envelope)),
                effects,
                data,
                outbox,
                new TrialWrites(kafka, topics, setup, view.letters(), trust),
                new ReplyCourier(kafka, replyTopics, view.letters().replies()),
                listeners,
                start);
    }

    /** Whether the commands topic is gone, or is no longer the one that a term began with. */
    boolean commandsAreNot(String topicId) {
        try {
            return !new TopicIds(kafka).isStill(topics.commands(), topicId, 0);
        } catch (UnknownTopicOrPartitionException e) {
            return true;
        }
    }

    /** Without the commands topic, no replica would be given its partition. */
    void restoreTopics() {
        setup.restore().forEach(Logger.getLogger(Terms.class)::error);
    }

    /** The commands topic never expires by time. It does not matter if this fails: it is called again. */
    void trimCommands() {
        Checkpoint decided = view.checkpoint();
        if (identities.isOfTheCommandsTopic(decided)) {
            kafka.admin()
                    .deleteRecords(
                            Map.of(topics.commands(), RecordsToDelete.beforeOffset(decided.nextCommandOffset())));
        }
    }
}
