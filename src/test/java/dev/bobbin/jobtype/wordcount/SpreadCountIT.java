package dev.bobbin.jobtype.wordcount;

import static dev.bobbin.tasks.text.read.Samples.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.KafkaBroker;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A count too large for one container, on a cluster of its own with three small nodes. */
@Tag("long")
class SpreadCountIT {
    private static final int NODES = 3;
    private static final int FILES = 6;
    private static final int LINES = 5000;

    @Test
    void mapsSpreadOverTheNodesAndAskForNoMoreCoresThanANodeHas() throws IOException {
        // A node holds one container, so the master and two maps at once need all three.
        HadoopCluster.Options options = HadoopCluster.Options.FAST
                .withNodeManagers(NODES)
                .withProperties(Map.of(
                        "yarn.nodemanager.resource.cpu-vcores", "1",
                        "yarn.nodemanager.resource.memory-mb", "1024",
                        "yarn.app.mapreduce.am.resource.mb", "1024",
                        "yarn.app.mapreduce.am.command-opts", "-Xmx512m -XX:TieredStopAtLevel=1",
                        "mapreduce.map.java.opts", "-XX:TieredStopAtLevel=1",
                        "mapreduce.reduce.java.opts", "-XX:TieredStopAtLevel=1",
                        "yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", "0"));
        Path folder = ServerFiles.newFolder("three-nodes");
        try (HadoopCluster cluster = HadoopCluster.start(folder, options);
                Installation bobbin = new Installation(KafkaBroker.shared(), cluster.confDir())) {
            writeInputs(cluster.fileSystem());
            bobbin.set("bobbin.wordcount.single-container-mb", 1)
                    .set("bobbin.wordcount.split-mb", 3)
                    .start();

            JsonNode result = bobbin.run(Map.of(
                    "type", "wordcount",
                    "requestId", "spread",
                    "maxAttempts", 1,
                    "inputPaths", List.of("/in"),
                    "outputPath", "/out",
                    "tokenizer", "chinese"));

            assertThat(result.path("status").asText()).as("%s", result).isEqualTo("SUCCEEDED");
            assertThat(result.at("/counters/TOTAL_LAUNCHED_MAPS").asInt()).isGreaterThan(1);
            try (InputStream part = cluster.fileSystem()
                    .open(new org.apache.hadoop.fs.Path(
                            result.path("outputPath").asText(), "part-r-00000"))) {
                assertThat(new String(part.readAllBytes(), UTF_8).lines())
                        .containsExactlyElementsOf(Stream.of("log", "中文", "喜欢", "学习", "我们")
                                .map(word -> word + "\t" + FILES * LINES)
                                .toList());
            }
            for (int node = 1; node <= NODES; node++) {
                assertThat(folder.resolve("logs/containers-" + node)).isNotEmptyDirectory();
            }
        }
    }

    private static void writeInputs(FileSystem fs) throws IOException {
        String text = "我们喜欢学习中文。 log\n".repeat(LINES);
        List<String> names = List.of("UTF-8", "GB18030", "UTF-16", "UTF-32", "GBK.gz", "UTF-8.zst");
        for (String name : names) {
            OutputStream file = fs.create(new org.apache.hadoop.fs.Path("/in", name));
            try (OutputStream out = name.endsWith(".gz")
                    ? new GZIPOutputStream(file)
                    : name.endsWith(".zst") ? new com.github.luben.zstd.ZstdOutputStream(file) : file) {
                out.write(encode(text, name.replaceFirst("\\..*", "")));
            }
        }
    }
}
