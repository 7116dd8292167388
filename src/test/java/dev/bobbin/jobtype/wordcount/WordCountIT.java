package dev.bobbin.jobtype.wordcount;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.LocalDisk;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.Json;
import dev.bobbin.tasks.text.read.Packing;
import dev.bobbin.tasks.text.read.Samples;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests through Kafka to the packaged service, with inputs and outputs on HDFS, S3 and the service's disk. */
class WordCountIT {
    private static Installation bobbin;
    private static Hadoop hadoop;
    private static String bucket;

    @BeforeAll
    static void start() {
        bucket = S3Server.shared().newBucket();
        hadoop = TestHadoop.of(
                HadoopCluster.shared().confDir(), S3Server.shared().properties());
        bobbin = Installation.create().set("bobbin.time-zone", "Asia/Shanghai").set("bobbin.local.max-input", "1M");
        bobbin.set("bobbin.paths.allowed", "/wordcount," + bucket);
        S3Server.shared().properties().forEach(bobbin::setInHadoop);
        bobbin.start();
    }

    @AfterAll
    static void stop() {
        bobbin.close();
    }

    @ParameterizedTest
    @CsvSource({"yarn,hdfs", "yarn,s3", "yarn,disk", "local,hdfs", "local,s3", "local,disk"})
    void countsInputsFromEveryFileSystemIntoAny(String engine, String outputOn) throws IOException {
        String id = engine + "-" + outputOn;
        write(at("hdfs", id + "/in/file,/${env.HOME} %20.log"), "all hdfs\n");
        write(at("s3", id + "/in/a::1.tsv"), "all s3");
        write(at("disk", id + "/in/a::1.tsv"), "all disk");
        write(at("disk", id + "/in/[1].log"), "disk");
        write(at("disk", id + "/in/empty"), "");
        String outputPath = at(outputOn, id + "/out, ${env.HOME} %20");

        JsonNode result = run(
                id,
                Map.of(
                        "engine", engine,
                        "outputPath", outputPath,
                        "inputPaths",
                                List.of(
                                        at("hdfs", id + "\\in"),
                                        at("s3", id + "/in/*.tsv").replace("s3a:", "s3:"),
                                        at("disk", id + "/in"))));

        String folder = succeeded(result);
        String submitted = java.time.format.DateTimeFormatter.ofPattern("yyyyMMdd_HHmmss")
                .format(Instant.parse(result.path("submitTime").asText()).atZone(ZoneId.of("Asia/Shanghai")));
        assertThat(folder).isEqualTo(hadoop.locate(outputPath) + "/" + submitted + "_" + id);
        assertThat(read(folder + "/part-r-00000")).isEqualTo("all\t3\ndisk\t2\nhdfs\t1\ns3\t1\n");
        assertThat(result.path("totalWords").asLong()).isEqualTo(7);
        assertThat(result.at("/topWords/0/word").asText()).isEqualTo("all");
        assertThat(Json.MAPPER
                        .readTree(read(folder + "/_METADATA"))
                        .path("inputs")
                        .findValuesAsText("path"))
                .hasSize(5)
                .contains(at("disk", id + "/in/[1].log"), at("s3", id + "/in/a::1.tsv"));
        assertThat(filesIn(folder))
                .containsExactlyInAnyOrder(
                        "part-r-00000", "_METADATA", "_SUCCESS", "counters.json", "warnings.txt", "attempts.json");
        await().untilAsserted(() -> {
            assertThat(FileSteps.on(hadoop.conf()).list(hadoop.locate(outputPath)))
                    .hasSize(1);
            assertThat(filesIn(attempts())).isEmpty();
        });
    }

    /** On YARN this runs every library as it is relocated into the task jars. */
    @ParameterizedTest
    @CsvSource({"yarn,chinese,hdfs", "yarn,unicode,s3", "local,chinese,s3", "local,unicode,disk"})
    void countsArchivesIntoADayOfATable(String engine, String tokenizer, String outputOn) throws IOException {
        String id = "table-" + engine + "-" + tokenizer;
        Packing logs = new Packing();
        for (String suffix : List.of("gz", "bz2", "zst", "tool.lz4")) {
            logs.and("log." + suffix, Packing.compress(suffix, "\033[31mcafe\u0301\033[0m คนกิน".getBytes(UTF_8)));
        }
        byte[] zip = Packing.of("数据.txt", Samples.encode("我们喜欢林黛玉，我们喜欢。", "GBK"))
                .and(
                        "logs.tar.xz",
                        logs.and("in.zip", Packing.of("a", "café").as("zip")).as("tar.xz"))
                .and("logo.pdf", "%PDF-1.7")
                .zip(Charset.forName("GBK"));
        write(at("hdfs", id + "/in/drop.zip"), zip);
        write(at("hdfs", id + "/earlier"), "earlier");
        Map<String, Object> request = new HashMap<>(Map.of(
                "engine", "local",
                "inputPaths", List.of(at("hdfs", id + "/earlier")),
                "outputPath", at(outputOn, id + "/out"),
                "outputLayout", "table",
                "day", "2024-05-20"));
        String day = succeeded(run(id + "-earlier", request));
        request.putAll(Map.of(
                "engine", engine, "tokenizer", tokenizer, "inputPaths", at("hdfs", id + "/in"), "exclude", "*.pdf"));

        assertThat(succeeded(run(id, request))).isEqualTo(day).endsWith("/out/dt=2024-05-20");
        assertThat(read(day + "/part-r-00000")).isEqualTo("café\t5\nกิน\t4\nคน\t4\n喜欢\t2\n我们\t2\n林黛玉\t1\n");
        assertThat(read(day + "/_METADATA")).contains("drop.zip!/数据.txt", "drop.zip!/logs.tar.xz!/in.zip!/a");
    }

    @Test
    void takesS3KeysToContainersOfTheirOwnButNotInJobXml() throws IOException {
        write(at("s3", "keys/in/a"), "a b\n".repeat(10));
        write(at("s3", "keys/in/b"), "b\n");
        String id = bobbin.replica()
                .submit(Map.of(
                        "type", "wordcount",
                        "inputPaths", List.of(at("s3", "keys/in")),
                        "outputPath", at("s3", "keys/out"),
                        "outputLayout", "exact",
                        "conf", Map.of("mapreduce.job.reduces", "2")));

        await().atMost(Replica.PATIENCE)
                .until(() -> !bobbin.replica().job(id).path("applicationIds").isEmpty());
        String jobXml = read(pathsIn(attempts()).stream()
                .filter(file -> file.name().equals("job.xml"))
                .findFirst()
                .orElseThrow()
                .toString());
        JsonNode result = bobbin.replica().awaitEnd(id);

        String folder = succeeded(result);
        assertThat((read(folder + "/part-r-00000") + read(folder + "/part-r-00001")).lines())
                .containsExactlyInAnyOrder("a\t10", "b\t11");
        assertThat(jobXml).contains("fs.s3a.endpoint").doesNotContain(LocalDisk.class.getName());
        assertThat(jobXml
                        + result
                        + read(folder + "/_METADATA")
                        + bobbin.replica().process().output())
                .doesNotContain(S3Server.ACCESS_KEY, S3Server.SECRET_KEY);
    }

    @Test
    void stagesTenThousandSmallFilesAndALargeOne() throws IOException {
        Path folder = Files.createDirectories(bobbin.localFolder().resolve("many"));
        for (int file = 0; file < 10_000; file++) {
            // With no final newline, a reader that ran on into the next file would join two words.
            Files.writeString(folder.resolve(file + ".log"), "small n" + file % 3);
        }
        Files.writeString(folder.resolve("5000-large.log"), "large\n".repeat(1_500_000));

        JsonNode result =
                run("many", Map.of("inputPaths", List.of(at("disk", "many")), "outputPath", at("hdfs", "many")));

        assertThat(read(succeeded(result) + "/part-r-00000"))
                .isEqualTo("large\t1500000\nn0\t3334\nn1\t3333\nn2\t3333\nsmall\t10000\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hdfs", "s3"})
    void letsJobsForOneExactFolderTakeTurns(String outputOn) throws IOException {
        String output = at(outputOn, "turns/out");
        List<String> ids = new ArrayList<>();
        for (int job = 0; job < 3; job++) {
            write(at("hdfs", "turns/" + job), "job" + job);
            ids.add(bobbin.replica()
                    .submit(Map.of(
                            "type",
                            "wordcount",
                            "engine",
                            "local",
                            "inputPaths",
                            List.of(at("hdfs", "turns/" + job)),
                            "outputPath",
                            output,
                            "outputLayout",
                            "EXACT",
                            "overwrite",
                            true)));
        }

        ids.forEach(id -> succeeded(bobbin.replica().awaitEnd(id)));
        assertThat(read(output + "/part-r-00000")).isEqualTo("job2\t1\n");
        assertThat(filesIn(output)).hasSize(6);
    }

    @ParameterizedTest
    @CsvSource({
        "/wordcount/bad/missing, /wordcount/bad/out,   FAILED,   INPUT_NOT_FOUND, /wordcount/bad/missing",
        "/wordcount/bad/large,   /wordcount/bad/out,   FAILED,   INPUT_TOO_LARGE, bobbin.local.max-input",
        "/wordcount/bad/a,       /wordcount/bad/a,     FAILED,   OUTPUT_EXISTS,   is a file",
        "/wordcount/bad/a,       /wordcount/bad/12:00, FAILED,   INVALID_REQUEST, HDFS forbids",
        "/wordcount/../other,    /wordcount/bad/out,   REJECTED, FORBIDDEN,       bobbin.paths.allowed",
        "/wordcount/bad/a,       /wordcount2,          REJECTED, FORBIDDEN,       /wordcount2"
    })
    void namesWhatIsWrongWithAPath(String input, String output, String status, String code, String named)
            throws IOException {
        write("/wordcount/bad/a", "a");
        write("/wordcount/bad/large", "a ".repeat(1 << 20));

        JsonNode result = run(
                "bad-" + UUID.randomUUID(),
                Map.of("engine", "local", "inputPaths", List.of("/wordcount/bad/a", input), "outputPath", output));

        assertThat(result.path("status").asText()).as("%s", result).isEqualTo(status);
        assertThat(result.at("/error/code").asText()).as("%s", result).isEqualTo(code);
        assertThat(result.at("/error/message").asText()).contains(named);
        assertThat(filesIn("/wordcount/bad")).containsExactlyInAnyOrder("a", "large");
    }

    @ParameterizedTest
    @CsvSource({"524288, local, false", "524289, yarn, true"})
    void autoTakesTheLocalEngineUpToItsLimit(int words, String engine, boolean hasUsage) throws IOException {
        String input = at("hdfs", "auto/" + words);
        write(input, "a ".repeat(words));

        JsonNode result = run(
                "auto-" + words, Map.of("engine", "auto", "inputPaths", input, "outputPath", at("hdfs", "auto/out")));

        assertThat(read(succeeded(result) + "/part-r-00000")).isEqualTo("a\t" + words + "\n");
        assertThat(result.get("engine").asText()).isEqualTo(engine);
        assertThat(result.at("/usage/memoryMbSeconds").asLong() > 0).isEqualTo(hasUsage);
    }

    @Test
    void refusesInputFromAJobThatIsNoIngest() throws IOException {
        write(at("hdfs", "chain/a"), "a");
        succeeded(run(
                "first",
                Map.of(
                        "engine",
                        "local",
                        "inputPaths",
                        List.of(at("hdfs", "chain/a")),
                        "outputPath",
                        at("hdfs", "chain"))));

        JsonNode result = run("second", Map.of("inputFrom", "first", "outputPath", at("hdfs", "chain")));

        assertThat(result.at("/error/message").asText()).contains("'first', which is not an ftp-ingest job");
    }

    private static JsonNode run(String id, Map<String, Object> fields) {
        Map<String, Object> request = new HashMap<>(fields);
        request.putAll(Map.of("type", "wordcount", "requestId", id, "maxAttempts", 1));
        return bobbin.run(request);
    }

    /** Returns the result's folder. */
    private static String succeeded(JsonNode result) {
        assertThat(result.path("status").asText()).as("%s", result).isEqualTo("SUCCEEDED");
        return result.path("outputPath").asText();
    }

    private static String at(String fileSystem, String path) {
        return switch (fileSystem) {
            case "hdfs" -> "/wordcount/" + path;
            case "s3" -> bucket + "/" + path;
            default -> "file://" + bobbin.localFolder() + "/" + path;
        };
    }

    private static String attempts() throws IOException {
        return hadoop.workFolder() + "/attempts/" + bobbin.id();
    }

    private static void write(String file, String content) throws IOException {
        write(file, content.getBytes(UTF_8));
    }

    private static void write(String file, byte[] content) throws IOException {
        var path = hadoop.locate(file).toPath();
        try (OutputStream out = path.getFileSystem(hadoop.conf()).create(path)) {
            out.write(content);
        }
    }

    private static String read(String file) throws IOException {
        try (InputStream in = FileSteps.on(hadoop.conf()).open(hadoop.locate(file))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static List<String> filesIn(String folder) throws IOException {
        return pathsIn(folder).stream().map(Location::name).toList();
    }

    private static List<Location> pathsIn(String folder) throws IOException {
        List<Location> files = new ArrayList<>();
        for (FileStatus entry : FileSteps.on(hadoop.conf()).list(hadoop.locate(folder))) {
            Location location = Location.of(entry.getPath());
            files.addAll(entry.isDirectory() ? pathsIn(location.toString()) : List.of(location));
        }
        return files;
    }
}
