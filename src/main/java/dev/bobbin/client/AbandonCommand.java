package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.terminal.SafeText;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "abandon",
        description = "End a job that is stuck in publishing or stopping. It needs an admin.")
public final class AbandonCommand extends ClientCommand {
    @Parameters(paramLabel = "JOB", description = "The job's id.")
    String jobId = "";

    @Override
    void run(RestClient service) throws InterruptedException {
        JsonNode job = service.post(RestClient.jobPath(jobId) + "/abandon", new byte[0]);
        String message = job.at("/error/message").asText();
        print(
                job,
                () -> out().println(SafeText.line((job.path("jobId").asText() + " has ended as "
                                + job.path("status").asText() + ". " + message)
                        .strip())));
    }
}
