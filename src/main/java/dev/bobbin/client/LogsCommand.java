package dev.bobbin.client;

import dev.bobbin.client.terminal.SafeText;
import dev.bobbin.model.Json;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "logs", description = "Show a job's attempts, its exception and its driver's output.")
public final class LogsCommand extends ClientCommand {
    @Parameters(paramLabel = "JOB", description = "The job's id.")
    String jobId = "";

    @Override
    void run(RestClient service) {
        String log = service.getText(RestClient.jobPath(jobId) + "/logs");
        print(Json.MAPPER.createObjectNode().put("jobId", jobId).put("log", log), () -> {
            if (log.isEmpty()) {
                err().println("The job has not started yet.");
            } else {
                out().println(SafeText.block(log).stripTrailing());
            }
        });
    }
}
