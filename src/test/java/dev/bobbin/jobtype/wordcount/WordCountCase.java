package dev.bobbin.jobtype.wordcount;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.files.Scratch;
import dev.bobbin.decide.MemoryLedger;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.jobtype.Work;
import dev.bobbin.jobtype.wordcount.counting.Counting;
import dev.bobbin.jobtype.wordcount.counting.CountingSettings;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.model.state.Submission;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.testing.MemoryLineage;
import dev.bobbin.testing.TestHadoop;
import dev.bobbin.testing.TestJobs;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Takes requests through every method of the job type, on Hadoop's local runner. */
abstract class WordCountCase {
    private static final ObjectMapper REQUESTS = JsonMapper.builder()
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .build();
    static final Instant SUBMITTED = Instant.parse("2024-05-20T16:30:22.120Z");

    @TempDir
    Path temp;

    Path folder;
    Hadoop hadoop;
    Tenant tenant;
    Tenant tenantWhenPublishing;
    WordCountJobType type;
    final MemoryLineage earlier = new MemoryLineage();
    Instant submitted = SUBMITTED;
    JobId rerunOf;
    private int jobs;

    @BeforeEach
    void createType() throws IOException {
        folder = Files.createDirectory(temp.toRealPath().resolve("data"));
        hadoop = TestHadoop.with(Map.of(
                "hadoop.tmp.dir",
                temp.resolve("tmp").toString(),
                "mapreduce.jobtracker.staging.root.dir",
                temp.resolve("staging").toString(),
                "mapreduce.client.progressmonitor.pollinterval",
                "5",
                "mapreduce.client.completion.pollinterval",
                "5"));
        tenant = TestHadoop.tenant(hadoop, List.of(folder.toString()), List.of(), List.of(folder + "/team/apps"));
        tenantWhenPublishing = tenant;
        SmallRyeConfig config = new SmallRyeConfigBuilder()
                .addDiscoveredConverters()
                .withDefaultValues(Map.of("bobbin.time-zone", "Asia/Shanghai", "bobbin.local.max-input", "1M"))
                .withMapping(WordCountSettings.class)
                .withMapping(CountingSettings.class)
                .build();
        WordCountSettings settings = config.getConfigMapping(WordCountSettings.class);
        type = new WordCountJobType(
                new WordCountInputs(settings, config.getConfigMapping(CountingSettings.class)),
                new WordCountOutputs(settings),
                new Counting(config.getConfigMapping(CountingSettings.class)));
        write("in/a.txt", "b a b\n");
    }

    Outcome run(String fields) throws Exception {
        JsonNode sent = json(fields);
        WordCountSpec spec = admit(sent);
        JobRequest request = TestJobs.request(job -> {
            job.type = "wordcount";
            job.engine = EngineKind.LOCAL;
            job.spec = spec;
            job.asSent = sent;
        });
        Submission submission = Submission.of(new JobId("job-" + ++jobs), jobs, submitted, null, request, Map.of());
        JobState state = JobState.pending(rerunOf == null ? submission : submission.asRerun(rerunOf, Map.of(), null))
                .startAttempt(submitted);
        earlier.put(state);
        AttemptFolder own =
                new AttemptFolder(Location.onDisk(temp.resolve(jobs + "-1")).toPath(), hadoop.conf());
        Cluster cluster = TestHadoop.cluster(hadoop);
        Plan.Run plan = (Plan.Run) type.plan(spec, new AttemptContext(state, tenant, cluster, own, Map.of(), earlier));
        assertThat(((Work.MapReduce) plan.work()).job().waitForCompletion(false))
                .isTrue();
        AttemptContext attempt = new AttemptContext(
                state,
                tenantWhenPublishing,
                cluster,
                own,
                plan.notes(),
                new MemoryLedger().view().jobs());
        Outcome outcome =
                type.conclude(spec, attempt, Conclusion.succeeded(Outcome.NONE)).outcome();
        type.publish(spec, attempt, outcome);
        Scratch.deleteAll(own, hadoop.conf());
        return outcome;
    }

    WordCountSpec admit(JsonNode request) throws IOException {
        return type.admit(REQUESTS.treeToValue(request, WordCountSpec.class), tenant);
    }

    /** Single quotes stand for double ones, and @ for the allowed folder. */
    ObjectNode json(String fields) throws IOException {
        return (ObjectNode) REQUESTS.readTree("{" + fields.replace('\'', '"').replace("@", folder.toString()) + "}");
    }

    void write(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), content);
    }
}
