package dev.bobbin.jobtype.wordcount.output;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.jobtype.OutputFile;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.JobState;
import java.io.CharConversionException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;

/** The names in a result's folder, and how Bobbin recognises one as its own. */
public final class ResultFolder {
    public static final String METADATA = "_METADATA";
    public static final String LOG = "_LOG";
    public static final String SUCCESS = "_SUCCESS";
    public static final String PART_PREFIX = "part-r-";

    /** The value of {@code format} in {@code _METADATA}. */
    public static final String FORMAT = "bobbin-wordcount";

    /** With what Hadoop's shell and file browsers leave behind. */
    private static final Pattern OWN_NAMES =
            Pattern.compile("part-r-\\d+|_METADATA|_LOG|_SUCCESS|_bobbin-.*|\\..*\\.crc|\\.DS_Store");

    /** What an attempt finds at its target. */
    public enum Occupant {
        NOBODY,
        THIS_RUN,
        REPLACEABLE
    }

    private ResultFolder() {}

    /**
     * Looks at a target.
     *
     * @throws JobException OUTPUT_EXISTS, for anything that the job may not replace
     */
    public static Occupant inspect(FileSteps steps, Location target, boolean overwrite, String runId)
            throws IOException {
        Optional<FileStatus> status = steps.status(target);
        if (status.isEmpty()) {
            return Occupant.NOBODY;
        }
        Optional<String> run = status.get().isDirectory() ? runOf(steps, target) : Optional.empty();
        if (run.filter(runId::equals).isPresent()) {
            return Occupant.THIS_RUN;
        }
        if (run.isEmpty() && status.get().isDirectory() && holdsResults(steps, target)) {
            throw exists(
                    target,
                    "holds results in folders of their own, which Bobbin never replaces as a whole. Keep to their outputLayout");
        }
        if (run.isEmpty()) {
            throw exists(target, "is not a Bobbin result, so Bobbin never replaces it. Remove it");
        }
        if (!overwrite) {
            throw exists(target, "holds an earlier result. Set overwrite to true with outputLayout exact");
        }
        for (FileStatus entry : steps.list(target)) {
            String name = entry.getPath().getName();
            if (!OWN_NAMES.matcher(name).matches()) {
                throw exists(target, "holds " + Texts.quote(name) + ", which Bobbin did not write. Move that away");
            }
        }
        return Occupant.REPLACEABLE;
    }

    /** It only chooses a message, so one folder is sample enough. */
    private static boolean holdsResults(FileSteps steps, Location folder) throws IOException {
        Optional<String> first = steps.list(folder).stream()
                .filter(FileStatus::isDirectory)
                .map(entry -> entry.getPath().getName())
                .filter(name -> name.matches("dt=.*|\\d{8}_\\d{6}_.*"))
                .findFirst();
        return first.isPresent() && isResult(steps, folder.child(first.get()));
    }

    public static boolean isResult(FileSteps steps, Location folder) throws IOException {
        return runOf(steps, folder).isPresent();
    }

    /** The files of a job's result, unless another has taken its place. */
    public static List<OutputFile> filesOf(JobState job, FileSteps steps, Location folder) throws IOException {
        List<OutputFile> files = new ArrayList<>();
        addFiles(steps.list(folder), "", "part-r-\\d+|_METADATA|_SUCCESS", files);
        addFiles(steps.list(folder.child(LOG)), LOG + "/", "counters\\.json|warnings\\.txt|attempts\\.json", files);
        // Afterwards, so that a replacement in the meantime is noticed.
        String run = runOf(steps, folder)
                .orElseThrow(() -> new FileNotFoundException(
                        "The result in " + Texts.quote(folder) + " has been deleted or moved."));
        if (!run.equals(Location.parse(requireNonNull(job.attempt().launch()).folder())
                        .name())
                || files.stream().noneMatch(file -> file.name().equals(SUCCESS))) {
            throw new JobException(
                    ErrorCode.CONFLICT,
                    "A later job has replaced the result in " + Texts.quote(folder) + ". Ask for that job's output.");
        }
        return files;
    }

    private static void addFiles(List<FileStatus> entries, String prefix, String ownNames, List<OutputFile> files) {
        for (FileStatus entry : entries) {
            String name = entry.getPath().getName();
            if (entry.isFile() && name.matches(ownNames)) {
                files.add(new OutputFile(
                        prefix + name, entry.getLen(), Instant.ofEpochMilli(entry.getModificationTime())));
            }
        }
    }

    /** Reads only the head of {@code _METADATA}, whose list of inputs can be long. */
    static Optional<String> runOf(FileSteps steps, Location folder) throws IOException {
        Map<String, String> head = new HashMap<>();
        try (InputStream in = steps.open(folder.child(METADATA));
                JsonParser json = Json.MAPPER.createParser(in)) {
            if (json.nextToken() == JsonToken.START_OBJECT) {
                while (!(head.containsKey("format") && head.containsKey("runId")) && json.nextFieldName() != null) {
                    json.nextToken();
                    head.put(json.currentName(), json.getValueAsString(""));
                    json.skipChildren();
                }
            }
        } catch (FileNotFoundException | JsonProcessingException | CharConversionException notOurs) {
            return Optional.empty();
        }
        return FORMAT.equals(head.get("format")) ? Optional.ofNullable(head.get("runId")) : Optional.empty();
    }

    /** The request in a result's {@code _METADATA}, or a missing node. */
    static JsonNode requestOf(FileSteps steps, Location folder) throws IOException {
        try (InputStream in = steps.open(folder.child(METADATA));
                JsonParser json = new FilteringParserDelegate(
                        Json.MAPPER.createParser(in),
                        new JsonPointerBasedFilter("/request"),
                        TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
                        false)) {
            JsonNode request = Json.MAPPER.readTree(json);
            return request == null ? MissingNode.getInstance() : request;
        } catch (FileNotFoundException gone) {
            return MissingNode.getInstance();
        }
    }

    private static JobException exists(Location target, String reasonAndRemedy) {
        return new JobException(
                ErrorCode.OUTPUT_EXISTS,
                Texts.quote(target) + " exists and " + reasonAndRemedy + ", or use another outputPath.");
    }
}
