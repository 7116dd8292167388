package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.ClientFailure.Kind;
import dev.bobbin.client.terminal.ProgressLine;
import dev.bobbin.client.terminal.SafeText;
import dev.bobbin.model.request.Durations;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** {@code --wait}: follows a job to its end, through restarts of the service. */
final class Waiting {
    private static final String POLL = "?wait=500ms";
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

    /** A job that was accepted while no dispatcher led is unknown until one does. */
    private static final Set<Kind> PASSING_IN_A_POLL = Set.of(Kind.UNREACHABLE, Kind.NO_ANSWER, Kind.NO_SUCH_JOB);

    @Option(
            names = {"-w", "--wait"},
            order = 800,
            description = "Show progress until the job ends. Ctrl-C leaves it running.")
    boolean wanted;

    @Option(
            names = "--retry-for",
            paramLabel = "DURATION",
            order = 801,
            description = "With --wait: the longest outage of the service to sit out (default: ${DEFAULT-VALUE}).")
    String retryFor = "15m";

    /** Makes the first call, and with {@code --wait} returns its job's final result. */
    JsonNode follow(RestClient service, Supplier<JsonNode> firstCall, boolean safeToRepeat, PrintWriter err)
            throws InterruptedException {
        if (!wanted) {
            return firstCall.get();
        }
        // An address at which nothing has ever answered is more likely wrong than restarting.
        return untilEnded(
                service, firstCall, safeToRepeat ? Set.of(Kind.BUSY, Kind.NO_ANSWER) : Set.of(Kind.BUSY), err);
    }

    /** Returns the final result of a job that the service has accepted. */
    JsonNode follow(RestClient service, String jobId, PrintWriter err) throws InterruptedException {
        return untilEnded(service, poll(service, jobId), PASSING_IN_A_POLL, err);
    }

    /** Makes a call that only reads, and sits out an outage of a service that has answered before. */
    JsonNode throughOutages(Supplier<JsonNode> call, PrintWriter err) throws InterruptedException {
        try (ProgressLine progress = ProgressLine.on(err)) {
            return persist(call, Set.of(Kind.UNREACHABLE, Kind.NO_ANSWER), patience(), progress);
        }
    }

    private Duration patience() {
        return Durations.parse(retryFor)
                .orElseThrow(() -> ClientFailure.usage("--retry-for must be " + Durations.FORM + "."));
    }

    private JsonNode untilEnded(
            RestClient service, Supplier<JsonNode> firstCall, Set<Kind> passingAtFirst, PrintWriter err)
            throws InterruptedException {
        Duration patience = patience();
        try (ProgressLine progress = ProgressLine.on(err)) {
            JsonNode job = persist(firstCall, passingAtFirst, patience, progress);
            Supplier<JsonNode> poll = poll(service, job.path("jobId").asText());
            while (job.has("jobId") && !job.has("finishTime")) {
                progress.show(job);
                job = persist(poll, PASSING_IN_A_POLL, patience, progress);
            }
            return job;
        }
    }

    private static Supplier<JsonNode> poll(RestClient service, String jobId) {
        return () -> service.get(RestClient.jobPath(jobId) + POLL);
    }

    private JsonNode persist(Supplier<JsonNode> call, Set<Kind> passing, Duration patience, ProgressLine progress)
            throws InterruptedException {
        long start = System.nanoTime();
        for (boolean first = true; ; first = false) {
            try {
                return call.get();
            } catch (ClientFailure failure) {
                boolean mayPass = passing.contains(failure.kind) || (!first && failure.kind == Kind.UNREACHABLE);
                if (!mayPass || Duration.ofNanos(System.nanoTime() - start).compareTo(patience) >= 0) {
                    throw failure;
                }
                if (first) {
                    progress.note(SafeText.line(
                                    failure.kind == Kind.BUSY
                                            ? String.valueOf(failure.getMessage())
                                            : "Bobbin is not answering.")
                            + " Trying again for up to " + retryFor + ".");
                }
                Thread.sleep(RETRY_PAUSE.toMillis());
            }
        }
    }
}
