package dev.bobbin.jobtype.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.HadoopSettings;
import dev.bobbin.jobtype.Prerequisite;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Json;
import dev.bobbin.testing.TestHadoop;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparkSettingsTest {
    private static final Hadoop HADOOP = TestHadoop.with(Map.of());

    private record Settings(Optional<String> home, Optional<String> confDir, int localMaxRunning)
            implements SparkSettings {}

    @TempDir
    Path temp;

    @Test
    void aFieldWinsOverTheConfAndThatOverTheDefaults() {
        SparkProperties properties = new SparkProperties(
                Map.of("spark.driver.memory", "1g", "spark.executor.memory", "1g", "spark.kerberos.keytab", "/k"),
                Map.of("spark.driver.memory", "2g", "spark.executor.memory", "10240", "dfs.replication", "1"),
                admit("{\"file\": \"/apps/a.py\", \"driverMemory\": \"3 GiB\"}"));

        assertThat(properties.all()).containsOnlyKeys("spark.driver.memory", "spark.executor.memory");
        assertThat(properties.containerMb("driver")).isEqualTo(3072 + 384);
        assertThat(properties.containerMb("executor")).isEqualTo(10240 + 1024);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                              | needs 'file'
            {"file": "/apps/a.R"}                           | .jar or a .py
            {"file": "/data/a.py"}                          | bobbin.jars.allowed
            {"file": "/apps/a.py", "pyFiles": ["/data/b.py"]} | bobbin.jars.allowed
            {"file": "/apps/a.py", "driverMemory": "1.5G"}  | whole units
            {"file": "/apps/a.py", "executorMemory": "4"}   | at least 480M
            {"file": "/apps/a.py", "executorCores": 0}      | at least 1
            """)
    void aBadFieldIsRefusedWithTheRemedy(String request, String remedy) {
        assertThatThrownBy(() -> admit(request))
                .isInstanceOf(JobException.class)
                .hasMessageContaining(remedy);
    }

    @Test
    void aMissingOrUnusableDistributionNamesTheSetting() throws IOException {
        assertThat(home(null).check()).isEmpty();
        assertThatThrownBy(home(null)::folder).hasMessageContaining("bobbin.spark.home");
        assertThatThrownBy(home(temp)::check).hasMessageContainingAll("no jars/spark-core", "bobbin.spark.home");

        Files.createFile(Files.createDirectory(temp.resolve("jars")).resolve("spark-core_2.11-2.4.8.jar"));

        assertThatThrownBy(home(temp)::check).hasMessageContaining("is Spark 2.4.8");
    }

    @Test
    void theCheckNamesTheReleaseAndTheDefaultsThatHaveNoEffect() throws IOException {
        Files.writeString(
                temp.resolve("spark-defaults.conf"),
                "\uFEFFspark.yarn.archive hdfs:///a.zip\r\nspark.master yarn \r\n");

        Prerequisite.Found found = home(Sparks.home()).check().orElseThrow();

        assertThat(found.description()).matches("\\d\\.\\d\\.\\d+ with PySpark in .*");
        assertThat(found.warnings())
                .singleElement()
                .asString()
                .startsWith("spark.yarn.archive in spark-defaults.conf is ignored");
    }

    @Test
    void anyOptionPassesBothShellsOfANodeManagerUnchanged() throws IOException {
        Random random = new Random(19);
        List<String> words = Stream.generate(() -> random.ints(random.nextInt(12), 0, 16)
                        .mapToObj(at -> String.valueOf("a '\"\\$`(){};*!#~".charAt(at)))
                        .collect(Collectors.joining()))
                .limit(500)
                .toList();
        Path script = Files.writeString(
                temp.resolve("launch.sh"),
                words.stream()
                        .map(MasterCommand::quoted)
                        .collect(Collectors.joining(" ", "exec /bin/bash -c \"printf '%s\\n' ", "\"")));

        byte[] printed = new ProcessBuilder("bash", script.toString())
                .start()
                .getInputStream()
                .readAllBytes();

        assertThat(new String(printed, UTF_8).lines()).containsExactlyElementsOf(words);
    }

    private SparkHome home(Path folder) {
        return new SparkHome(
                new Settings(Optional.ofNullable(folder).map(Path::toString), Optional.of(temp.toString()), 2),
                new SmallRyeConfigBuilder()
                        .withMapping(HadoopSettings.class)
                        .build()
                        .getConfigMapping(HadoopSettings.class));
    }

    private static SparkSpec admit(String request) {
        return Json.read(request.getBytes(UTF_8), SparkSpec.class)
                .admitted(TestHadoop.grants(HADOOP, List.of("/data"), List.of(), List.of("/apps")));
    }
}
