package dev.bobbin.jobtype.wordcount;

import static dev.bobbin.testing.Refusals.assertRefused;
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
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Lineage;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.model.state.Submission;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.text.read.Packing;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.testing.TestHadoop;
import dev.bobbin.testing.TestJobs;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TextInputFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Takes requests through every method of the job type, on Hadoop's local runner. */
class WordCountJobTypeTest {
    private static final ObjectMapper REQUESTS = JsonMapper.builder()
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .build();
    private static final Instant SUBMITTED = Instant.parse("2024-05-20T16:30:22.120Z");

    @TempDir
    Path temp;

    private Path folder;
    private Hadoop hadoop;
    private Tenant tenant;
    private Tenant tenantWhenPublishing;
    private WordCountJobType type;
    private final Map<JobId, JobState> earlier = new HashMap<>();
    private Instant submitted = SUBMITTED;
    private JobId rerunOf;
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

    @Test
    void publishesPartsMetadataAndLogsInATimestampedFolder() throws Exception {
        Outcome outcome = run("'inputPaths': ['@/in'], 'outputPath': '@/out'");

        Path result = folder.resolve("out/20240521_003022_job-1");
        assertThat(outcome.outputPath()).isEqualTo("file://" + result);
        assertThat(outcome.details().get("totalWords").asLong()).isEqualTo(3);
        assertThat(outcome.details().get("topWords"))
                .hasToString("[{\"word\":\"b\",\"count\":2},{\"word\":\"a\",\"count\":1}]");
        assertThat(result.getParent().toFile().list()).hasSize(1);
        assertThat(result.toFile().list()).containsExactlyInAnyOrder("part-r-00000", "_METADATA", "_LOG", "_SUCCESS");
        assertThat(result.resolve("part-r-00000")).hasContent("a\t1\nb\t2\n");
        assertThat(result.resolve("_LOG").toFile().list())
                .containsExactlyInAnyOrder("counters.json", "warnings.txt", "attempts.json");
        JsonNode metadata = Json.MAPPER.readTree(result.resolve("_METADATA").toFile());
        assertThat(metadata.path("formatVersion").asInt()).isOne();
        assertThat(metadata.path("submitTime").asText()).isEqualTo(SUBMITTED.toString());
        assertThat(metadata.path("user").asText()).isEqualTo(System.getProperty("user.name"));
        assertThat(metadata.at("/request/outputPath").asText()).isEqualTo(folder + "/out");
        assertThat(metadata.at("/inputs/0/path").asText()).isEqualTo("file://" + folder + "/in/a.txt");
        assertThat(metadata.at("/inputs/0/size").asInt()).isEqualTo(6);
        assertThat(metadata.at("/inputs/0/charset").asText()).isNotEmpty();
    }

    @Test
    void givesTwoJobsOfOneSecondAFolderEach() throws Exception {
        run("'inputPaths': ['@/in'], 'outputPath': '@/out', 'outputLayout': 'daily'");
        run("'inputPaths': ['@/in'], 'outputPath': '@/out', 'outputLayout': 'daily', 'minCount': 2");

        assertThat(folder.resolve("out/dt=2024-05-21/20240521_003022_job-1/part-r-00000"))
                .hasContent("a\t1\nb\t2\n");
        assertThat(folder.resolve("out/dt=2024-05-21/20240521_003022_job-2/part-r-00000"))
                .hasContent("b\t2\n");
    }

    @Test
    void aTableHasOneResultForEachDayAndHadoopReadsItAsItIs() throws Exception {
        String table = "'inputPaths': ['@/in'], 'outputPath': '@/out', 'outputLayout': 'table'";
        assertThat(run(table).outputPath()).isEqualTo("file://" + folder + "/out/dt=2024-05-21");
        run(table + ", 'day': '2024-05-19'");
        write("in/a.txt", "c");
        run(table + ", 'day': '2024-05-21'");

        assertThat(folder.resolve("out").toFile().list()).containsExactlyInAnyOrder("dt=2024-05-19", "dt=2024-05-21");
        assertThat(rowsOf("out/dt=2024-05-21")).containsExactly("c\t1");
        assertThat(rowsOf("out/dt=*")).containsExactlyInAnyOrder("a\t1", "b\t2", "c\t1");
    }

    @Test
    void aRerunOnALaterDayReplacesTheDayOfTheFirstRun() throws Exception {
        String table = "'inputPaths': ['@/in'], 'outputPath': '@/out', 'outputLayout': 'table'";
        String first = run(table).outputPath();
        for (int day = 1; day <= 2; day++) {
            submitted = SUBMITTED.plus(Duration.ofDays(day));
            rerunOf = new JobId("job-" + day);
            assertThat(run(table).outputPath()).isEqualTo(first);
        }
        earlier.remove(new JobId("job-1"));
        assertRefused(ErrorCode.INVALID_REQUEST, () -> run(table)).hasMessageContaining("with the day");
    }

    @Test
    void aCountOfNothingEmptiesADayOnlyIfAskedTo() throws Exception {
        String table = "'inputPaths': ['@/in'], 'outputPath': '@/out', 'outputLayout': 'table'";
        run(table);

        assertRefused(ErrorCode.INPUT_NOT_FOUND, () -> run(table + ", 'include': ['*.lgo']"));
        assertThat(rowsOf("out/dt=*")).containsExactly("a\t1", "b\t2");

        run(table + ", 'include': ['*.lgo'], 'overwrite': true");
        assertThat(folder.resolve("out/dt=2024-05-21/part-r-00000")).isEmptyFile();
    }

    @Test
    void stopWordsMayBeTheLinesOfAFileAndThoseThatCannotMatchAreNamed() throws Exception {
        Outcome outcome =
                run("'inputPaths': ['@/in'], 'outputPath': '@/out', 'stopWords': ['\uFEFFb\\r', ' ', 'a,the']");

        assertThat(outcome.details().get("totalWords").asInt()).isOne();
        assertThat(outcome.warnings()).singleElement().asString().contains("match nothing", "'a,the'");
    }

    @Test
    void aTableAndDailyFoldersDoNotMix() throws Exception {
        String job = "'inputPaths': ['@/in'], 'outputPath': '@/out', ";
        assertThat(run(job + "'outputLayout': 'daily', 'day': '2024-01-01'").outputPath())
                .endsWith("/out/dt=2024-01-01/20240521_003022_job-1");
        assertRefused(ErrorCode.OUTPUT_EXISTS, () -> run(job + "'outputLayout': 'table', 'day': '2024-01-01'"))
                .hasMessageContaining("Keep to their outputLayout");
        run(job + "'outputLayout': 'table'");
        assertRefused(ErrorCode.OUTPUT_EXISTS, () -> run(job + "'outputLayout': 'daily'"));
    }

    @Test
    void jobsForOneDayOfATableTakeTurnsAndOtherDaysDoNotWait() throws IOException {
        String table = "'inputFrom': 'pull', 'outputPath': '@/out', 'outputLayout': 'table', 'day': ";
        List<Object> claims = new ArrayList<>();
        for (String day : List.of("'2024-01-01'", "' 2024-01-01'", "'2024-01-02'")) {
            claims.add(type.claim(admit(json(table + day)), tenant, Map.of()).orElseThrow());
        }
        assertThat(claims.get(0)).isEqualTo(claims.get(1)).isNotEqualTo(claims.get(2));
    }

    @Test
    void namesEachMemberOfAnArchiveAndSaysWhatWasLeftOut() throws Exception {
        byte[] zip = Packing.of("b.txt", "c").and("logo.pdf", "%PDF-1.7").as("zip");
        Files.write(folder.resolve("in/drop.zip"), zip);
        write("in/y._COPYING_", "cut");
        write("quiet/_SUCCESS", "");
        Outcome outcome = run(
                "'inputPaths': ['@/in', '@/quiet'], 'exclude': ['drop.zip/*.pdf'], 'outputPath': '@/out', 'outputLayout': 'exact'");

        assertThat(folder.resolve("out/part-r-00000")).hasContent("a\t1\nb\t2\nc\t1\n");
        assertThat(Json.MAPPER
                        .readTree(folder.resolve("out/_METADATA").toFile())
                        .path("inputs")
                        .findValuesAsText("path"))
                .containsExactly("file://" + folder + "/in/a.txt", "file://" + folder + "/in/drop.zip!/b.txt");
        assertThat(outcome.counters()).containsEntry("BYTES_READ", 6L + zip.length);
        assertThat(String.join("\n", outcome.warnings())).contains("/quiet", "y._COPYING_");
    }

    @Test
    void aRequestThatUsesNoNewFieldIsStoredAsTheFirstReleaseStoredIt() throws IOException {
        String stored = ("{'inputPaths':[],'inputFrom':'pull','outputPath':'file://" + folder
                        + "/out','encoding':'auto',"
                        + "'tokenizer':'WORDS','lowercase':false,'stopWords':[],'minCount':1,'top':20,"
                        + "'outputLayout':'TIMESTAMPED','overwrite':false}")
                .replace('\'', '"');
        WordCountSpec spec = admit(
                json(
                        "'inputFrom': 'pull', 'outputPath': '@/out', 'include': [], 'exclude': [], 'userWords': [], 'day': null"));
        assertThat(JsonText.of(spec)).hasToString(stored);
        assertThat(Json.MAPPER.readValue(stored, WordCountSpec.class)).isEqualTo(spec);
    }

    @Test
    void replacesAnExactFolderOnlyWhenAskedAndOnlyIfItIsAResult() throws Exception {
        String exact = "'inputPaths': ['@/in'], 'outputLayout': 'exact', ";
        run(exact + "'outputPath': '@/out'");
        write("in/a.txt", "c");
        Files.createDirectory(folder.resolve("empty"));

        assertRefused(ErrorCode.OUTPUT_EXISTS, () -> run(exact + "'outputPath': '@/out'"))
                .hasMessageContaining("overwrite");
        for (String taken : List.of("in", "empty", "in/a.txt", "in/a.txt/below")) {
            assertRefused(
                    ErrorCode.OUTPUT_EXISTS, () -> run(exact + "'overwrite': true, 'outputPath': '@/" + taken + "'"));
        }
        assertThat(folder.resolve("out/part-r-00000")).hasContent("a\t1\nb\t2\n");
        run(exact + "'outputPath': '@/out', 'overwrite': true");

        assertThat(folder.resolve("out/part-r-00000")).hasContent("c\t1\n");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in", "out", "empty");
    }

    @Test
    void readsAndWritesNamesThatLookLikeSyntax() throws Exception {
        List<String> names = List.of("a::1.tsv", "file,/a", "[1].log", "${env.HOME}.log", "a b", "%20", "_a.log");
        for (String name : names) {
            write("odd/" + name, "x");
        }

        run("'inputPaths': ['@/odd', '@/odd/*.tsv', '@/odd/_a.log'], 'outputLayout': 'exact',"
                + " 'outputPath': '@/12:00, ${env.HOME} [*] %20'");

        assertThat(folder.resolve("12:00, ${env.HOME} [*] %20/part-r-00000")).hasContent("x\t7\n");
    }

    @Test
    void countsEarlierResultsInItsOutputPathOnlyWhenTheyAreNamed() throws Exception {
        write("in/counts/theirs/part-r-00000", "c");
        String earlier =
                run("'inputPaths': ['@/in'], 'outputPath': '@/in/counts'").outputPath();

        assertThat(wordsIn("@/in")).isEqualTo(4);
        assertThat(wordsIn("@/in/*")).isEqualTo(4);
        assertThat(wordsIn(earlier)).isEqualTo(6);
        assertThat(wordsIn("@/in/*/*job-1/part-*")).isEqualTo(6);
    }

    @Test
    void refusesMoreInputThanTheLocalEngineTakes() throws IOException {
        write("in/b.txt", "x".repeat(1 << 20));

        assertRefused(ErrorCode.INPUT_TOO_LARGE, () -> run("'inputPaths': ['@/in'], 'outputPath': '@/out'"))
                .hasMessageContaining("bobbin.local.max-input");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void refusesAnOutputThatALinkTakesElsewhere() throws IOException {
        Files.createSymbolicLink(folder.resolve("out"), temp);

        assertRefused(ErrorCode.FORBIDDEN, () -> run("'inputPaths': ['@/in'], 'outputPath': '@/out/new'"));
    }

    @Test
    void publishesNothingWhereItsGrantsHaveEndedSinceItWasPlanned() {
        tenantWhenPublishing = TestHadoop.tenant(hadoop, folder + "/in");

        assertRefused(
                ErrorCode.FORBIDDEN,
                () -> run("'inputPaths': ['@/in'], 'outputPath': '@/out', 'outputLayout': 'exact'"));
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void failsRatherThanCountNothingForAForgottenIngest() {
        assertRefused(ErrorCode.INPUT_NOT_FOUND, () -> run("'inputFrom': 'pull', 'outputPath': '@/out'"));
    }

    @Test
    void writesNeitherInNorOverAFolderOfJars() throws IOException {
        Files.createSymbolicLink(folder.resolve("link"), Files.createDirectory(folder.resolve("team")));

        for (String output : List.of(
                "'@/team/apps'",
                "'@/link/apps'",
                "'@/team', 'outputLayout': 'exact'",
                "'@/link', 'outputLayout': 'exact'")) {
            assertRefused(ErrorCode.FORBIDDEN, () -> run("'inputPaths': ['@/in'], 'outputPath': " + output))
                    .hasMessageContaining("bobbin.jars.allowed");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'inputPaths': []                                 | inputPaths
            'inputFrom': 'pull'                              | either
            'inputPaths': ['@/in', null]                     | null
            'inputPaths': ['']                               | empty
            'outputPath': null                               | outputPath
            'encoding': 'GBK8'                               | GBK8
            'encoding': ''                                   | encoding
            'stopWords': [null]                              | stopWords
            'minCount': -1                                   | minCount
            'day': '2024-05-20'                              | outputLayout
            'day': '20.5.2024', 'outputLayout': 'table'      | 20.5.2024
            'exclude': ['a[']                                | exclude
            'userWords': ['云原生']                           | chinese
            'userWords': ['C++'], 'tokenizer': 'chinese'     | C++
            'top': 1001                                      | 1000
            'maxWordLength': 0                               | maxWordLength
            'maxWordLength': 9, 'tokenizer': 'whitespace'    | no length limit
            """)
    void rejectsABadFieldByName(String change, String named) throws IOException {
        ObjectNode request = json("'inputPaths': ['@/in'], 'outputPath': '@/out'");
        request.setAll(json(change));

        assertRefused(ErrorCode.INVALID_REQUEST, () -> admit(request)).hasMessageContaining(named);
    }

    @Test
    void theDefaultWordLengthMayBeSpelledOut() throws IOException {
        String fields = "'inputFrom': 'pull', 'outputPath': '@/out'";

        assertThat(admit(json(fields + ", 'maxWordLength': 50"))).isEqualTo(admit(json(fields)));
    }

    @Test
    void admitsASpecThatSurvivesTheLedger() throws IOException {
        WordCountSpec spec = admit(json("'inputFrom': 'pull', 'outputPath': '@/x/../out', 'encoding': 'gbk'"));

        assertThat(spec.encoding()).isEqualTo("GBK");
        assertThat(spec.outputPath()).isEqualTo("file://" + folder + "/out");
        assertThat(type.inputFrom(spec)).contains(new JobId("pull"));
        assertThat(Json.read(Json.write(spec), WordCountSpec.class)).isEqualTo(spec);
    }

    @ParameterizedTest
    @CsvSource({"in, other/out", "other/in, out"})
    void pathsAreCheckedAgainWhenAJobIsPlanned(String input, String output) throws IOException {
        write("other/in/a.txt", "a");
        WordCountSpec spec = admit(json("'inputPaths': ['@/" + input + "'], 'outputPath': '@/" + output + "'"));
        AttemptContext narrowed = new AttemptContext(
                TestJobs.staging(job -> job.engine = EngineKind.LOCAL),
                TestHadoop.tenant(hadoop, folder + "/in", folder + "/out"),
                TestHadoop.cluster(hadoop),
                new AttemptFolder(Location.onDisk(temp.resolve("attempt")).toPath(), hadoop.conf()),
                Map.of(),
                null);

        assertRefused(ErrorCode.FORBIDDEN, () -> type.plan(spec, narrowed)).hasMessageContaining("other");
    }

    /** What a job with Hadoop's default input format is given. */
    private List<String> rowsOf(String input) throws IOException {
        JobConf conf = new JobConf(hadoop.conf());
        org.apache.hadoop.mapred.FileInputFormat.setInputPaths(conf, "file://" + folder + "/" + input);
        TextInputFormat format = new TextInputFormat();
        format.configure(conf);
        List<String> rows = new ArrayList<>();
        for (InputSplit split : format.getSplits(conf, 1)) {
            try (RecordReader<LongWritable, Text> reader = format.getRecordReader(split, conf, Reporter.NULL)) {
                for (Text row = new Text(); reader.next(new LongWritable(), row); ) {
                    rows.add(row.toString());
                }
            }
        }
        return rows;
    }

    private record Remembered(Map<JobId, JobState> jobs) implements Lineage {
        @Override
        public Optional<JobOutline> outline(JobId id) {
            return Optional.empty();
        }

        @Override
        public Optional<JobState> find(JobId id) {
            return Optional.ofNullable(jobs.get(id));
        }

        @Override
        public List<JobId> rerunIdsOf(JobId id) {
            return List.of();
        }
    }

    private int wordsIn(String input) throws Exception {
        return run("'inputPaths': ['" + input + "'], 'outputPath': '@/in/counts'")
                .details()
                .get("totalWords")
                .asInt();
    }

    private Outcome run(String fields) throws Exception {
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
        earlier.put(state.id(), state);
        AttemptFolder own =
                new AttemptFolder(Location.onDisk(temp.resolve(jobs + "-1")).toPath(), hadoop.conf());
        Cluster cluster = TestHadoop.cluster(hadoop);
        Plan.Run plan = (Plan.Run)
                type.plan(spec, new AttemptContext(state, tenant, cluster, own, Map.of(), new Remembered(earlier)));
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

    private WordCountSpec admit(JsonNode request) throws IOException {
        return type.admit(REQUESTS.treeToValue(request, WordCountSpec.class), tenant);
    }

    /** Single quotes stand for double ones, and @ for the allowed folder. */
    private ObjectNode json(String fields) throws IOException {
        return (ObjectNode) REQUESTS.readTree("{" + fields.replace('\'', '"').replace("@", folder.toString()) + "}");
    }

    private void write(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), content);
    }
}
