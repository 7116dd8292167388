package dev.bobbin.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;

/** Times what a recurring feed uses. Each feature gets a fresh source and a fresh output, and its copy is read back. */
record IngestFeeds(IngestRequests requests, FileSystem fs, org.apache.hadoop.fs.Path copies) {
    private static final String MARKER = ".done";

    static Report newReport() {
        return new Report(
                "files",
                "engine",
                "through",
                "plain",
                "nothing new",
                "count",
                "minAge",
                "marker",
                "delete",
                "move",
                "marker, delete");
    }

    void time(IngestData data, String engine, Report report) throws Exception {
        org.apache.hadoop.fs.Path copy = newCopy();
        String id = UUID.randomUUID().toString();
        Duration plain = requests.pull(data.folder(), engine, copy, Map.of("requestId", id));
        Duration again = requests.pull(data.folder(), engine, copy, Map.of());
        String result = newCopy().toString();
        Map<String, Object> job = Map.of("type", "wordcount", "inputFrom", id, "engine", engine, "outputPath", result);
        Duration count = Report.time(() -> requests.run(job));
        data.checkAndDelete(fs, copy);
        String done = data.folder() + "-done-" + id;
        List<Map<String, Object>> features = List.of(
                Map.of("minAge", "PT5M"),
                Map.of("marker", "{name}" + MARKER),
                Map.of("afterCopy", "delete"),
                Map.of("afterCopy", "move", "moveTo", done),
                Map.of("afterCopy", "delete", "marker", "{name}" + MARKER));
        List<Object> row = new ArrayList<>(List.of(data.name(), engine, requests.way(), plain, again, count));
        for (Map<String, Object> fields : features) {
            row.add(pullWith(fields, data, engine));
        }
        report.add(row.toArray());
    }

    private Duration pullWith(Map<String, Object> fields, IngestData data, String engine) throws Exception {
        Path source = linkedSource(data, fields.containsKey("marker"));
        org.apache.hadoop.fs.Path copy = newCopy();
        Duration time = requests.pull(source, engine, copy, fields);
        data.checkAndDelete(fs, copy);
        if (fields.containsKey("afterCopy")) {
            try (Stream<Path> left = Files.walk(source)) {
                assertThat(left.filter(Files::isRegularFile))
                        .as("what is left on the server")
                        .isEmpty();
            }
        }
        return time;
    }

    private static Path linkedSource(IngestData data, boolean withMarkers) throws IOException {
        Path source = Path.of(data.folder() + "-" + UUID.randomUUID());
        for (String name : data.crcs().keySet()) {
            Files.createDirectories(source.resolve(name).getParent());
            Files.createLink(source.resolve(name), data.folder().resolve(name));
            if (withMarkers) {
                Files.createFile(source.resolve(name + MARKER));
            }
        }
        return source;
    }

    private org.apache.hadoop.fs.Path newCopy() {
        return new org.apache.hadoop.fs.Path(copies, UUID.randomUUID().toString());
    }
}
