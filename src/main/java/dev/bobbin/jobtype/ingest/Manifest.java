package dev.bobbin.jobtype.ingest;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.hadoop.Location;
import dev.bobbin.job.ErrorCode;
import dev.bobbin.job.JobException;
import dev.bobbin.job.JobState;
import dev.bobbin.job.Json;
import dev.bobbin.tasks.ingest.Handover;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.TargetNames;
import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestOrder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The JSON account of one attempt, with a line for each file. It is written and read as a stream. */
final class Manifest {
    private static final int VERSION = 1;
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd_HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** The {@code target} is relative to the output folder. */
    record Entry(
            String source,
            @Nullable String target,
            long size,
            @Nullable Instant time,
            @Nullable String checksum,
            String outcome,
            @Nullable String note) {

        static Entry of(IngestFile file, String root) {
            boolean pending = file.outcome() == IngestFile.Outcome.PENDING;
            return new Entry(
                    RemotePaths.join(root, file.name()),
                    file.isInOutput() || pending ? TargetNames.escape(file.name()) : null,
                    file.size(),
                    file.time() == RemoteEntry.UNKNOWN_TIME ? null : Instant.ofEpochMilli(file.time()),
                    file.isInOutput() ? file.checksum() : null,
                    file.outcome().name().toLowerCase(Locale.ROOT),
                    file.note().isEmpty() ? null : file.note());
        }
    }

    /** Shows every file of an attempt to a visitor. */
    interface Content {
        void forEach(Handover.Visitor visitor) throws IOException;
    }

    private Manifest() {}

    /** A job id alone can be used again once its job is forgotten. */
    static String runOf(JobState job) {
        return STAMP.format(job.submission().time()) + "_" + job.id();
    }

    static Path path(Mirror mirror, JobState job, int attempt) {
        LocalDate day = LocalDate.ofInstant(job.submission().time(), ZoneOffset.UTC);
        return new Path(mirror.ownFolder(), "manifests/" + day + "/" + runOf(job) + "." + attempt + ".json");
    }

    /** The manifest appears whole or not at all. */
    static Path write(Mirror mirror, JobState job, IngestOrder order, Content files) throws IOException {
        Path temporary = new Path(new Path(order.scratch), UUID.randomUUID().toString());
        mirror.makeFolder(temporary.getParent());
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
            json.writeArrayFieldStart("files");
            files.forEach(file -> json.writeObject(Entry.of(file, order.root)));
            json.writeEndArray();
            json.writeEndObject();
            json.writeRaw('\n');
        }
        Path manifest = path(mirror, job, job.attempts().size());
        mirror.makeFolder(manifest.getParent());
        if (!mirror.place(temporary, manifest)) {
            mirror.replace(temporary, manifest);
        }
        return manifest;
    }

    /** The source names, relative to the source folder, of the files that the attempt copied. */
    static List<String> copied(Mirror mirror, Path manifest) throws IOException {
        List<String> names = new ArrayList<>();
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
            if (header.path("version").asInt() != VERSION || json.nextToken() != JsonToken.START_ARRAY) {
                throw unreadable(manifest, "it is not a manifest of version " + VERSION, null);
            }
            int prefix =
                    RemotePaths.join(header.path("sourcePath").asText(), "x").length() - 1;
            while (json.nextToken() == JsonToken.START_OBJECT) {
                Entry entry = json.readValueAs(Entry.class);
                if ("copied".equals(entry.outcome())) {
                    names.add(entry.source().substring(prefix));
                }
            }
        } catch (JsonProcessingException e) {
            throw unreadable(manifest, e.getOriginalMessage(), e);
        }
        return names;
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
