package dev.bobbin.jobtype.wordcount.output;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.files.Scratch;
import dev.bobbin.model.Json;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.Path;

/** Tells the clean-up, which has only the attempt's folder to go by, where the attempt publishes. */
final class DestinationNote {
    static final String NAME = "destination";

    private static final int MAX_BYTES = 64 << 10;

    @JsonIgnoreProperties(ignoreUnknown = true)
    private record Content(URI target, boolean overwrite) {}

    private DestinationNote() {}

    /** A single rename cannot be left half done, so it needs no note. */
    static void write(FileSteps steps, Destination destination) throws IOException {
        Location note = destination.attemptFolder().child(NAME);
        if ((destination.overwrite() || destination.target().isS3())
                && steps.status(note).isEmpty()) {
            Location draft = destination.attemptFolder().child("draft-" + UUID.randomUUID());
            try (OutputStream out = steps.create(draft)) {
                out.write(Json.write(new Content(destination.target().toPath().toUri(), destination.overwrite())));
            }
            Publisher.renameOnce(steps, draft, note);
        }
    }

    /** Empty if the attempt cannot have left anything half done. */
    static Optional<Destination> read(FileSteps steps, Location attemptFolder, List<Location> scratches)
            throws IOException {
        try (InputStream in = steps.open(attemptFolder.child(NAME))) {
            Content note = Json.MAPPER.readValue(in.readNBytes(MAX_BYTES), Content.class);
            return Optional.of(destination(attemptFolder, Location.of(new Path(note.target())), note.overwrite()));
        } catch (FileNotFoundException none) {
            Optional<Destination> inferred = infer(steps, attemptFolder, scratches);
            if (inferred.isPresent()) {
                // Settling moves what this was inferred from.
                write(steps, inferred.get());
            }
            return inferred;
        }
    }

    /** The first release wrote no note, but its new result's {@code _METADATA} has the request. */
    private static Optional<Destination> infer(FileSteps steps, Location attemptFolder, List<Location> scratches)
            throws IOException {
        for (Location scratch : scratches) {
            for (Location result : Publisher.resultsIn(scratch)) {
                if (!ReplacedResults.in(steps, result, scratch).isEmpty()) {
                    Location asked = outputPathOf(ResultFolder.requestOf(steps, result));
                    return Optional.of(
                            destination(attemptFolder, scratch.parent().child(asked.name()), true));
                }
            }
        }
        if (scratches.isEmpty() && S3Marks.hasFirstReleaseUploads(steps, attemptFolder)) {
            JsonNode request = ResultFolder.requestOf(steps, attemptFolder.child(Destination.RESULT));
            if (request.path("outputLayout").asText().equalsIgnoreCase("exact")
                    && outputPathOf(request).isS3()) {
                return Optional.of(destination(
                        attemptFolder,
                        outputPathOf(request).withScheme("s3a"),
                        request.path("overwrite").asBoolean()));
            }
        }
        return Optional.empty();
    }

    private static Location outputPathOf(JsonNode request) {
        // Of a path such as hdfs:///out only the last name is used, so any host will do.
        return Location.parse(request.path("outputPath").asText().replaceFirst("^\\w+:(///|/(?!/))", "/"));
    }

    /** The scratch folder is derived, so that a note forged by a user's driver cannot have any other folder moved. */
    private static Destination destination(Location attemptFolder, Location target, boolean overwrite) {
        return new Destination(
                target, overwrite, attemptFolder, target.parent().child(Scratch.nameFor(attemptFolder.name())), false);
    }
}
