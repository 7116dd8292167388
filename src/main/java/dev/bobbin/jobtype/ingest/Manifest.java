package dev.bobbin.jobtype.ingest;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Json;
import dev.bobbin.model.state.JobState;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.protocol.IngestOrder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The JSON account of one attempt, with a line for each file. It is written and read as a stream. */
final class Manifest {
    private static final int VERSION = 2;

    /** Receives the entries of a new manifest. */
    interface Entries {
        void add(ManifestEntry entry) throws IOException;
    }

    /** Shows every file of an attempt. */
    interface Content {
        void addTo(Entries entries) throws IOException;
    }

    private interface Reader<T> {
        T read(ObjectNode header, JsonParser files) throws IOException;
    }

    private Manifest() {}

    static Path path(Mirror mirror, JobState job, int attempt) {
        LocalDate day = LocalDate.ofInstant(job.submission().time(), ZoneOffset.UTC);
        return new Path(mirror.ownFolder(), "manifests/" + day + "/" + Runs.of(job) + "." + attempt + ".json");
    }

    /** The manifest appears whole or not at all. One that names a deed stands, so that the two always agree. */
    static void write(Mirror mirror, JobState job, IngestOrder order, @Nullable String deed, Content files)
            throws IOException {
        Path temporary = new Path(new Path(order.scratch), UUID.randomUUID().toString());
        try (JsonGenerator json =
                Json.MAPPER.createGenerator(new BufferedOutputStream(mirror.create(temporary, true)))) {
            json.disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM).setPrettyPrinter(new LineForEachFile());
            json.writeStartObject();
            json.writeNumberField("version", VERSION);
            json.writeStringField("jobId", job.id().value());
            json.writeNumberField("attempt", job.attempts().size());
            json.writeStringField("server", order.server);
            json.writeStringField("sourcePath", order.root);
            json.writeStringField(
                    "outputPath", Location.of(new Path(order.output)).toString());
            if (deed != null) {
                json.writeStringField("deed", deed);
            }
            json.writeArrayFieldStart("files");
            files.addTo(json::writeObject);
            json.writeEndArray();
            json.writeEndObject();
            json.writeRaw('\n');
        }
        Path manifest = path(mirror, job, job.attempts().size());
        mirror.makeFolder(manifest.getParent());
        if (!mirror.place(temporary, manifest) && deedIn(mirror, manifest).isEmpty()) {
            mirror.replace(temporary, manifest);
        }
    }

    /** Empty if there is no such manifest, if its attempt failed, or if it is of version 1. */
    static Optional<String> deedIn(Mirror mirror, Path manifest) throws IOException {
        return mirror.status(manifest).isEmpty()
                ? Optional.empty()
                : read(
                        mirror,
                        manifest,
                        (header, files) ->
                                Optional.ofNullable(header.path("deed").textValue()));
    }

    /** Shows the files that the attempt copied or inherited, and returns the manifest's version. */
    static int readBrought(Mirror mirror, Path manifest, Consumer<ManifestEntry> visitor) throws IOException {
        return read(mirror, manifest, (header, files) -> {
            while (files.nextToken() == JsonToken.START_OBJECT) {
                ManifestEntry entry = files.readValueAs(ManifestEntry.class);
                if (entry.wasBrought() && (entry.target() == null || entry.checksum() == null)) {
                    throw unreadable(manifest, "an entry lacks its target or its checksum", null);
                }
                if (entry.wasBrought()) {
                    visitor.accept(entry);
                }
            }
            return header.path("version").asInt();
        });
    }

    private static <T> T read(Mirror mirror, Path manifest, Reader<T> reader) throws IOException {
        try (JsonParser json =
                Json.MAPPER.createParser((InputStream) mirror.fileSystem().open(manifest))) {
            ObjectNode header = Json.MAPPER.createObjectNode();
            json.nextToken();
            for (String field = json.nextFieldName();
                    field != null && !field.equals("files");
                    field = json.nextFieldName()) {
                json.nextToken();
                header.set(field, json.<JsonNode>readValueAsTree());
            }
            int version = header.path("version").asInt();
            if (version < 1 || version > VERSION || json.nextToken() != JsonToken.START_ARRAY) {
                throw unreadable(manifest, "it is not a manifest of version 1 to " + VERSION, null);
            }
            return reader.read(header, json);
        } catch (JsonProcessingException e) {
            throw unreadable(manifest, e.getOriginalMessage(), e);
        }
    }

    private static JobException unreadable(Path manifest, String why, @Nullable Throwable cause) {
        return new JobException(
                ErrorCode.INPUT_UNREADABLE,
                "Cannot read " + manifest + ": " + why + ". Restore it, or name the files in inputPaths.",
                cause);
    }

    private static final class LineForEachFile extends MinimalPrettyPrinter {
        @Override
        public void beforeArrayValues(JsonGenerator json) throws IOException {
            json.writeRaw('\n');
        }

        @Override
        public void writeArrayValueSeparator(JsonGenerator json) throws IOException {
            json.writeRaw(",\n");
        }
    }
}
