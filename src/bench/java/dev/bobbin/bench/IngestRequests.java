package dev.bobbin.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.testing.Installation;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.Path;

/** Sends the ingest benchmark's requests through Kafka. Every pull has the {@code usual} fields. */
record IngestRequests(Installation bobbin, Map<String, Object> usual) {
    /** From the request's send to the result's arrival. */
    Duration pull(java.nio.file.Path source, String engine, Path copy, Map<String, Object> fields) throws Exception {
        Map<String, Object> request = new HashMap<>(usual);
        request.putAll(Map.of(
                "type",
                "ftp-ingest",
                "engine",
                engine,
                "sourcePath",
                source.toString(),
                "outputPath",
                copy.toString()));
        request.putAll(fields);
        return Report.time(() -> run(request));
    }

    void run(Map<String, Object> fields) {
        Map<String, Object> request = new HashMap<>(fields);
        request.putIfAbsent("requestId", UUID.randomUUID().toString());
        JsonNode result = bobbin.run(request);
        assertThat(result.get("status").asText() + " " + result.path("attempt"))
                .as("%s", result)
                .isEqualTo("SUCCEEDED 1");
    }
}
