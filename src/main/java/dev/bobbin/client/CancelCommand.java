package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.terminal.SafeText;
import dev.bobbin.model.ErrorCode;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "cancel", description = "Stop a job.")
public final class CancelCommand extends ClientCommand {
    @Parameters(paramLabel = "JOB", description = "The job's id.")
    String jobId = "";

    @CommandLine.Mixin
    Waiting waiting = new Waiting();

    @Override
    void run(RestClient service) throws InterruptedException {
        JsonNode job = waiting.follow(
                service, () -> service.post(RestClient.jobPath(jobId) + "/cancel", new byte[0]), true, err());
        print(job, () -> out().println(SafeText.line(job.path("jobId").asText() + " " + fate(job))));
    }

    private static String fate(JsonNode job) {
        if (!job.has("finishTime")) {
            return job.has("waitingFor")
                    ? "has not ended, and waits for " + job.at("/waitingFor/0").asText()
                            + ". If that does not pass, an admin can end it with 'bobbin abandon'."
                    : "is stopping, unless it has already begun to publish its output.";
        }
        return job.at("/error/code").asText().equals(ErrorCode.CANCELLED.name())
                ? "is cancelled."
                : "ended as " + job.path("status").asText() + " before it could be cancelled.";
    }
}
