package dev.bobbin.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.Shell;
import dev.bobbin.model.Json;
import dev.bobbin.testing.Installation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Map;

/** The ways for a request to reach the service, and for its result to come back. */
enum Interface {
    kafka,
    rest,
    cli;

    /** Sends a request that has an id, and waits for its result. */
    JsonNode run(Installation bobbin, Map<String, Object> request) throws IOException {
        return switch (this) {
            case kafka -> bobbin.run(request);
            case rest -> bobbin.replica().run(request);
            case cli -> submit(bobbin, request);
        };
    }

    private static JsonNode submit(Installation bobbin, Map<String, Object> request) throws IOException {
        Shell shell = new Shell(
                Files.createDirectories(bobbin.localFolder()),
                Map.of("BOBBIN_URL", bobbin.replica().url()));
        try (Shell.Run command = shell.start("exec bobbin submit - --wait --json")) {
            try (OutputStream input = command.process().getOutputStream()) {
                input.write(Json.write(request));
            }
            command.process().onExit().join();
            return command.exitsWith(0).json();
        }
    }
}
