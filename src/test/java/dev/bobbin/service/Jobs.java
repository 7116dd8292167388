package dev.bobbin.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.model.Json;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Small word counts whose right answer is known, for tests of everything around them. */
public final class Jobs {
    public static final String TEXT = "to be or not to be\n";
    static final String COUNTS = "be\t2\nnot\t1\nor\t1\nto\t2\n";

    private final FileSystem fs;
    private final Path folder;

    public Jobs() {
        this(HadoopCluster.shared().fileSystem(), new Path("/jobs/" + UUID.randomUUID()));
    }

    public Jobs(FileSystem fs, Path folder) {
        this.fs = fs;
        this.folder = folder;
        write("input.txt", TEXT);
    }

    /** Each job has an output folder of its own, so that a second result would show. */
    public ObjectNode onYarn(String id) {
        ObjectNode request =
                Json.MAPPER.createObjectNode().put("type", "wordcount").put("requestId", id);
        request.putArray("inputPaths").add(folder + "/input.txt");
        return request.put("outputPath", folder + "/out/" + id);
    }

    public ObjectNode local(String id) {
        return onYarn(id).put("engine", "local");
    }

    /** Stays PENDING, for a job that nobody sends. */
    public ObjectNode waiting(String id) {
        return local(id).put("after", "never");
    }

    /** Its application stays in YARN's queue for as long as a {@link FullQueue} is open. */
    public ObjectNode held(String id) {
        return onYarn(id).put("queue", FullQueue.NAME);
    }

    /** A local job that takes minutes: the file inflates to 64 GB. */
    ObjectNode endless(String id, java.nio.file.Path file) throws IOException {
        ByteArrayOutputStream member = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(member)) {
            out.write("a ".repeat(16 << 20).getBytes(UTF_8));
        }
        Files.createDirectories(file.getParent());
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int i = 0; i < 2_000; i++) {
                member.writeTo(out);
            }
        }
        return local(id).put("inputPaths", "file://" + file);
    }

    String write(String name, String text) {
        Path file = new Path(folder, name);
        try (OutputStream out = fs.create(file)) {
            out.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.toString();
    }

    /** The names in a job's output folder, hidden ones too. */
    List<String> outputsOf(String id) throws IOException {
        Path out = new Path(folder, "out/" + id);
        return fs.exists(out)
                ? Stream.of(fs.listStatus(out))
                        .map(file -> file.getPath().getName())
                        .toList()
                : List.of();
    }

    /** The attempts' folders, and the hidden ones beside the outputs. */
    List<FileStatus> leftovers(Installation bobbin) throws IOException {
        List<FileStatus> found = new ArrayList<>();
        for (String glob : List.of(".bobbin/attempts/" + bobbin.id() + "/*", folder + "/out/*/_*")) {
            found.addAll(List.of(fs.globStatus(new Path(glob))));
        }
        return found;
    }

    public void assertRight(JsonNode result) throws IOException {
        assertThat(result.path("status").asText()).as("%s", result).isEqualTo("SUCCEEDED");
        Path output = new Path(result.get("outputPath").asText());
        assertThat(fs.exists(new Path(output, "_SUCCESS"))).isTrue();
        try (InputStream in = fs.open(new Path(output, "part-r-00000"))) {
            assertThat(new String(in.readAllBytes(), UTF_8)).isEqualTo(COUNTS);
        }
        assertThat(result.get("totalWords").asLong()).isEqualTo(6);
    }

    static String newId(String stem) {
        return stem + "-" + UUID.randomUUID().toString().substring(0, 8);
    }

    static String errorCode(JsonNode result) {
        return result.at("/error/code").asText();
    }
}
