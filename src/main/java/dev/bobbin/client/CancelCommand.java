package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.terminal.SafeText;
import dev.bobbin.model.ErrorCode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "cancel",
        description = "Stop a job, or every job that filters match.",
        footer = {"", "Example:", "  bobbin cancel --name nightly --status pending --dry-run"})
public final class CancelCommand extends ClientCommand {
    @Parameters(paramLabel = "JOB", arity = "0..1", description = "The job's id. Leave it out to use filters.")
    @Nullable
    String jobId;

    @CommandLine.Mixin
    FilterOptions filters = new FilterOptions();

    @Option(names = "--all", description = "Cancel every job. It is needed when there is no filter.")
    boolean all;

    @Option(names = "--dry-run", description = "Only show the jobs that the filters would cancel.")
    boolean dryRun;

    @CommandLine.Mixin
    Waiting waiting = new Waiting();

    @Override
    void run(RestClient service) throws InterruptedException {
        boolean many = all || !filters.query().isEmpty();
        if (jobId != null && !many && !dryRun) {
            cancelOne(service, jobId);
        } else if (jobId != null) {
            throw ClientFailure.usage(
                    "Filters, --all and --dry-run do not go with a job's id. Leave one or the other out.");
        } else if (!many) {
            throw ClientFailure.usage(
                    "Name a job, or choose jobs with filters such as --name and --status, or with --all.");
        } else if (waiting.wanted) {
            throw ClientFailure.usage(
                    "--wait follows one job. Leave it out, and see what is still stopping with `bobbin list`.");
        } else {
            cancelMany(service);
        }
    }

    private void cancelMany(RestClient service) {
        JsonNode report = service.post("/api/cancel?all=" + all + "&dryRun=" + dryRun + filters.query(), new byte[0]);
        print(report, () -> {
            report.path("jobIds").forEach(id -> out().println(SafeText.line(id.asText())));
            int count = report.path("count").asInt();
            int shown = report.path("jobIds").size();
            err().println((dryRun ? "Would cancel " : "Cancelled ")
                    + count
                    + (count == 1 ? " job" : " jobs")
                    + (shown < count ? ", of which the first " + shown + " are shown." : "."));
        });
    }

    private void cancelOne(RestClient service, String id) throws InterruptedException {
        JsonNode job = waiting.follow(
                service, () -> service.post(RestClient.jobPath(id) + "/cancel", new byte[0]), true, err());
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
