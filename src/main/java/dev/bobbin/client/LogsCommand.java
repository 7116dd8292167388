package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.terminal.SafeText;
import dev.bobbin.model.Json;
import dev.bobbin.tasks.protocol.DriverReport;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "logs", description = "Show a job's attempts, its exception and its driver's output.")
public final class LogsCommand extends ClientCommand {
    private static final Duration PAUSE = Duration.ofMillis(500);

    @Parameters(paramLabel = "JOB", description = "The job's id.")
    String jobId = "";

    @Option(
            names = {"-f", "--follow"},
            description = "Show the driver's output as it is printed, until the job ends. Ctrl-C leaves it running.")
    boolean follow;

    @Override
    void run(RestClient service) throws InterruptedException {
        if (follow) {
            follow(service);
            return;
        }
        String job = RestClient.jobPath(jobId);
        boolean running = service.get(job).path("status").asText().equals("RUNNING");
        String log = service.getText(job + "/logs") + (running ? outputSoFar(service, job) : "");
        print(Json.MAPPER.createObjectNode().put("jobId", jobId).put("log", log), () -> {
            if (log.isEmpty()) {
                err().println("The job has not started yet.");
            } else {
                out().println(SafeText.block(log).stripTrailing());
            }
        });
        if (running) {
            err().println("The job is still running. To follow it: bobbin logs --follow " + SafeText.line(jobId));
        }
    }

    /** The attempts are worth showing even while the cluster does not answer. */
    private String outputSoFar(RestClient service, String job) {
        try {
            String text = service.get(job + "/logs/live?tail=" + DriverReport.OUTPUT_TAIL_BYTES)
                    .path("text")
                    .asText();
            return text.isBlank() ? "" : "The end of the driver's output so far:\n" + text;
        } catch (ClientFailure e) {
            err().println("The driver's output cannot be read now. " + SafeText.line(String.valueOf(e.getMessage())));
            return "";
        }
    }

    private void follow(RestClient service) throws InterruptedException {
        String job = RestClient.jobPath(jobId);
        Waiting waiting = new Waiting();
        // An address at which nothing has ever answered is more likely wrong than restarting.
        service.get(job);
        String query = "";
        int attempt = 1;
        String heldBack = "";
        JsonNode page;
        do {
            String path = job + "/logs/live" + query;
            page = waiting.throughOutages(() -> service.get(path), err());
            String text = heldBack + page.path("text").asText();
            // A line's end may have been cut between its two characters.
            heldBack = text.endsWith("\r") && !page.path("ended").asBoolean() ? "\r" : "";
            if (!text.isEmpty()) {
                noteGaps(page, attempt);
                attempt = page.path("attempt").asInt();
                String shown = SafeText.block(text.substring(0, text.length() - heldBack.length()));
                print(page, () -> out().print(shown));
                out().flush();
            }
            query = "?cursor=" + RestClient.encode(page.path("cursor").asText());
            if (!page.path("more").asBoolean() && !page.path("ended").asBoolean()) {
                Thread.sleep(PAUSE.toMillis());
            }
        } while (!page.path("ended").asBoolean());
        requireNoError(waiting.throughOutages(() -> service.get(job), err()));
    }

    private void noteGaps(JsonNode page, int lastAttempt) {
        if (page.path("attempt").asInt() != lastAttempt) {
            err().println("Attempt " + page.path("attempt").asInt() + ":");
        }
        if (page.path("skippedBytes").asLong() > 0) {
            err().println(page.path("skippedBytes").asLong() + " bytes of output are no longer kept.");
        }
    }
}
