package dev.bobbin.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.cli.Main;
import dev.bobbin.rest.ApiDescriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class OptionsTest {
    private static final String EVERY_JOB =
            " --id i --name n -l a=b --after x,y --engine local --queue q --priority -1 --timeout 1h --max-attempts 2 --conf k=v --wait-for /a --wait-timeout 1h";

    @Test
    void everyFieldOfARequestHasAnOption() {
        assertSetsAll(
                "WordCountFields",
                "inputFrom",
                "wordcount in -o out --encoding GBK --tokenizer chinese --lowercase --stop-words a,b"
                        + " --min-count 2 --top 3 --max-word-length 4 --layout exact --overwrite"
                        + " --day 2027-05-20 --include a --exclude b --user-words c,d" + EVERY_JOB);
        assertSetsAll(
                "IngestRequest",
                "",
                "ftp-ingest s /in -o out --include a --exclude b --min-age 1m --overwrite --max-connections 1"
                        + " --max-bytes-per-second 2 --after-copy move --move-to done --dry-run --marker m --modified-since 1d --modified-before 1h --follow-links --min-files 1"
                        + EVERY_JOB);
        assertSetsAll(
                "JarRequest",
                "",
                "jar --small --prefer-own-classes --driver-memory 1G" + EVERY_JOB
                        + " a.jar Main -libjars l -files f -archives z arg");
        assertSetsAll(
                "SparkRequest",
                "",
                "spark --class M --jars l --py-files p --files f --archives z --driver-memory 1G --driver-cores 1"
                        + " --executor-memory 1G --executor-cores 1 --num-executors 1" + EVERY_JOB + " a.jar arg");
    }

    @Test
    void anOptionThatIsNotGivenIsLeftToTheService() {
        assertThat(request("wordcount a,b -o out --id i").toString())
                .isEqualTo(
                        "{\"type\":\"wordcount\",\"requestId\":\"i\",\"inputPaths\":[\"a,b\"],\"outputPath\":\"out\"}");
        assertThat(request("wordcount a -o out").get("requestId"))
                .isNotEqualTo(request("wordcount a -o out").get("requestId"));
    }

    @Test
    void aLineForSparkSubmitMeansTheSame(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("job.conf"), "\uFEFFspark.a 1 \r\nspark.b=2\r\nspark.yarn.queue etl\r\n");

        JsonNode request = request("spark --id i --master yarn --deploy-mode cluster --name 夜间 --properties-file "
                + file + " -c spark.b=x=y --jars a.jar,b.jar app.py --name -c");

        assertThat(request).isEqualTo(RestClient.parse("""
                {"type": "spark", "requestId": "i", "file": "app.py", "args": ["--name", "-c"], "queue": "etl",
                 "libJars": ["a.jar", "b.jar"], "conf": {"spark.a": "1", "spark.b": "x=y", "spark.app.name": "夜间",
                 "spark.master": "yarn", "spark.submit.deployMode": "cluster"}}""".getBytes(UTF_8)));
    }

    @Test
    void flagsOfSparkSubmitThatCannotWorkAreRefusedByName() {
        Map.of(
                        "--keytab a --principal b", "Leave out --principal, --keytab",
                        "--packages a:b:1 --repositories r", "name them in --jars",
                        "--deploy-mode client", "Leave out --deploy-mode",
                        "--master local[2]", "Leave out --master")
                .forEach((flags, remedy) -> assertThatThrownBy(() -> request("spark " + flags + " app.py"))
                        .hasMessageContaining(remedy));
    }

    @Test
    void whatCannotBeAClassIsTheDriversFirstArgument() {
        JsonNode request = request("jar a.jar /in --id -libjars");

        assertThat(request.has("mainClass")).isFalse();
        assertThat(request.get("args")).extracting(JsonNode::asText).containsExactly("/in", "--id", "-libjars");
    }

    private static void assertSetsAll(String schema, String except, String line) {
        List<String> fields = ApiDescriptions.jsonSchema(schema)
                .orElseThrow()
                .get("properties")
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(field -> !field.equals(except))
                .toList();
        assertThat(request(line)
                        .propertyStream()
                        .filter(field -> !field.getValue().toString().equals("[]"))
                        .map(Map.Entry::getKey))
                .containsExactlyInAnyOrderElementsOf(fields);
    }

    private static JsonNode request(String line) {
        String[] arguments = line.split(" ", -1);
        CommandLine.ParseResult parsed = Main.commandLine(arguments).parseArgs(arguments);
        return RestClient.parse(
                ((StartCommand) parsed.subcommand().commandSpec().userObject()).request());
    }
}
