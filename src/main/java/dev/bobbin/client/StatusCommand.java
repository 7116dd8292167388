package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.terminal.JobReport;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "status", description = "Show one job, or wait for it.")
public final class StatusCommand extends ClientCommand {
    @Parameters(paramLabel = "JOB", description = "The job's id.")
    String jobId = "";

    @Option(names = "--counters", description = "Also show its counters.")
    boolean counters;

    @CommandLine.Mixin
    Waiting waiting = new Waiting();

    @Override
    void run(RestClient service) throws InterruptedException {
        JsonNode job = waiting.follow(service, () -> service.get(RestClient.jobPath(jobId)), true, err());
        print(job, () -> {
            JobReport report = new JobReport(job, out());
            report.print();
            if (counters) {
                report.printCounters();
            }
        });
        requireNoError(job);
    }
}
