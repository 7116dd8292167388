package dev.bobbin.bench;

import com.google.common.base.Preconditions;
import dev.bobbin.admission.Admission;
import dev.bobbin.admission.Envelopes;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.jobtype.wordcount.WordCountInputs;
import dev.bobbin.jobtype.wordcount.WordCountJobType;
import dev.bobbin.jobtype.wordcount.WordCountOutputs;
import dev.bobbin.jobtype.wordcount.WordCountSettings;
import dev.bobbin.jobtype.wordcount.counting.Counting;
import dev.bobbin.jobtype.wordcount.counting.CountingSettings;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import dev.bobbin.testing.TestHadoop;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Turns a word count's record into its command, as the dispatcher does, with no service around it. */
final class AdmissionAlone implements Function<ConsumerRecord<byte[], byte[]>, byte[]> {
    private static final String TOPIC_ID = "0".repeat(32);

    private final Admission admission;

    AdmissionAlone(Path confDir) {
        Hadoop hadoop = TestHadoop.of(confDir, Map.of());
        SmallRyeConfig config = new SmallRyeConfigBuilder()
                .addDiscoveredConverters()
                .withMapping(WordCountSettings.class)
                .withMapping(CountingSettings.class)
                .build();
        WordCountSettings settings = config.getConfigMapping(WordCountSettings.class);
        WordCountJobType type = new WordCountJobType(
                new WordCountInputs(settings, config.getConfigMapping(CountingSettings.class)),
                new WordCountOutputs(settings),
                new Counting(config.getConfigMapping(CountingSettings.class)));
        admission = new Admission(
                new JobTypes(List.of(type)),
                Optional::empty,
                hadoop,
                TestHadoop.tenants(hadoop, Map.of()),
                () -> ZoneOffset.UTC,
                topic -> true);
    }

    @Override
    public byte[] apply(ConsumerRecord<byte[], byte[]> record) {
        Command command = admission.admit(Envelopes.seal(
                JobId.DEFAULT_TENANT,
                new Origin.Kafka(record.topic(), TOPIC_ID, record.partition(), record.offset(), record.timestamp(), -1),
                RawRequest.capped(record.key(), record.value(), List.of()),
                Map.of()));
        Preconditions.checkState(command.action() instanceof Action.Submit, "Not admitted: %s", command.action());
        return Json.write(((Action.Submit) command.action()).request());
    }
}
