package dev.bobbin.jobtype.wordcount;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.jobtype.wordcount.counting.CountingSummary;
import dev.bobbin.jobtype.wordcount.output.Destination;
import dev.bobbin.jobtype.wordcount.output.ResultFolder;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Outcome;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is said about a result: beside its parts, and in the job's result. */
final class ResultDescription {
    private static final int FORMAT_VERSION = 1;

    /** The content of {@code _METADATA}. The fields that identify a result come first, for readers that stop there. */
    record Metadata(
            String format,
            int formatVersion,
            String runId,
            JobId jobId,
            Instant submitTime,
            String user,
            EngineKind engine,
            JsonNode request,
            long totalWords,
            List<Input> inputs) {}

    record Input(String path, long size, String charset, long malformedBytes) {}

    record AttemptLine(
            int attempt,
            Instant startTime,
            @Nullable Instant finishTime,
            @Nullable String applicationId,
            @Nullable JobError error) {}

    private final JobState job;
    private final Destination destination;
    private final CountingSummary summary;
    private final Map<String, Long> counters;
    private final List<String> warnings;

    ResultDescription(
            JobState job,
            Destination destination,
            CountingSummary summary,
            Map<String, Long> counters,
            List<String> earlierWarnings) {
        this.job = job;
        this.destination = destination;
        this.summary = summary;
        this.counters = counters;
        this.warnings = new ArrayList<>(earlierWarnings);
        warnings.addAll(summary.warnings());
    }

    byte[] metadata() throws IOException {
        return pretty(new Metadata(
                ResultFolder.FORMAT,
                FORMAT_VERSION,
                destination.runId(),
                job.id(),
                job.submission().time(),
                org.apache.hadoop.security.UserGroupInformation.getCurrentUser().getShortUserName(),
                job.engine(),
                job.request().asSent().tree(),
                summary.totalWords(),
                summary.files().stream()
                        .map(file -> new Input(file.name(), file.size(), file.charset(), file.malformedBytes()))
                        .toList()));
    }

    /** The files of {@code _LOG/}. */
    Map<String, byte[]> logs() throws IOException {
        return Map.of(
                "counters.json", pretty(new TreeMap<>(counters)),
                "warnings.txt",
                        warnings.stream()
                                .map(line -> line + "\n")
                                .collect(Collectors.joining())
                                .getBytes(UTF_8),
                "attempts.json",
                        pretty(job.attempts().stream()
                                .map(ResultDescription::line)
                                .toList()));
    }

    Outcome outcome() {
        return new Outcome(
                destination.target().toString(),
                counters,
                warnings,
                Map.of(
                        "totalWords", Json.MAPPER.valueToTree(summary.totalWords()),
                        "topWords", Json.MAPPER.valueToTree(summary.topWords())));
    }

    private static AttemptLine line(Attempt attempt) {
        Launch launch = attempt.launch();
        Failure failure = attempt.failure();
        return new AttemptLine(
                attempt.number(),
                attempt.startTime(),
                attempt.finishTime(),
                launch == null ? null : launch.applicationId(),
                failure == null ? null : failure.error());
    }

    private static byte[] pretty(Object value) throws IOException {
        return Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(value);
    }
}
