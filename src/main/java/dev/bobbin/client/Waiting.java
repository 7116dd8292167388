package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.admission.Durations;
import dev.bobbin.client.ClientFailure.Kind;
import dev.bobbin.client.terminal.Progress;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** {@code --wait}: follows a job to its end, through restarts of the service. */
final class Waiting {
    private static final String POLL = "?wait=500ms";
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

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
        try (Progress progress = Progress.on(err)) {
            // An address at which nothing has ever answered is more likely wrong than restarting.
            JsonNode job =
                    persist(firstCall, safeToRepeat ? Set.of(Kind.BUSY, Kind.NO_ANSWER) : Set.of(Kind.BUSY), progress);
            if (job.has("finishTime")) {
                return job;
            }
            progress.show(job);
            return untilEnded(service, job.path("jobId").asText(), progress);
        }
    }

    /** Returns the final result of a job that the service has accepted. */
    JsonNode untilEnded(RestClient service, String jobId, Progress progress) throws InterruptedException {
        while (true) {
            // A job that was accepted while no dispatcher led is unknown until one does.
            JsonNode job = persist(
                    () -> service.get(RestClient.jobPath(jobId) + POLL),
                    Set.of(Kind.UNREACHABLE, Kind.NO_ANSWER, Kind.NO_SUCH_JOB),
                    progress);
            if (job.has("finishTime")) {
                return job;
            }
            progress.show(job);
        }
    }

    private JsonNode persist(Supplier<JsonNode> call, Set<Kind> passing, Progress progress)
            throws InterruptedException {
        Duration patience = Durations.parse(retryFor)
                .orElseThrow(() -> ClientFailure.usage("--retry-for must be " + Durations.FORM + "."));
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
                    progress.note((failure.kind == Kind.BUSY
                                    ? "Bobbin has too many waiting jobs."
                                    : "Bobbin is not answering.")
                            + " Trying again for up to " + retryFor + ".");
                }
                Thread.sleep(RETRY_PAUSE.toMillis());
            }
        }
    }
}
