package dev.bobbin.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.testing.Installation;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.Path;

/** Sends the ingest benchmark's requests. Every pull has the {@code usual} fields. */
record IngestRequests(Installation bobbin, Interface way, Map<String, Object> usual) {
    IngestRequests through(Interface other) {
        return new IngestRequests(bobbin, other, usual);
    }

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

    void run(Map<String, Object> fields) throws IOException {
        Map<String, Object> request = new HashMap<>(fields);
        request.putIfAbsent("requestId", UUID.randomUUID().toString());
        JsonNode result = way.run(bobbin, request);
        assertThat(result.get("status").asText() + " " + result.path("attempt"))
                .as("%s", result)
                .isEqualTo("SUCCEEDED 1");
    }
}
