package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.terminal.JobReport;
import dev.bobbin.client.terminal.SafeText;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** A command that starts a job. */
abstract class StartCommand extends ClientCommand {
    @CommandLine.Mixin
    Waiting waiting = new Waiting();

    abstract byte[] request();

    String path() {
        return "/api/jobs";
    }

    /** With an id of its own, a request that got no answer can be sent again. */
    static String idOrNew(@Nullable String id, String stem) {
        return id != null ? id : stem + "-" + "%012x".formatted(new SecureRandom().nextLong() >>> 16);
    }

    @Override
    final void run(RestClient service) throws InterruptedException {
        byte[] request = request();
        JsonNode id = RestClient.parse(request).path("requestId");
        JsonNode job;
        try {
            job = waiting.follow(service, () -> service.post(path(), request), id.isTextual(), err());
        } catch (ClientFailure failure) {
            throw failure.kind == ClientFailure.Kind.NO_ANSWER && id.isTextual()
                    ? new ClientFailure(
                            failure.kind, failure.getMessage() + " The request's id is " + id.asText() + ".")
                    : failure;
        }
        print(
                job,
                waiting.wanted
                        ? new JobReport(job, out())::print
                        : () -> out().println(SafeText.line(job.path("jobId").asText())));
        requireNoError(job);
    }
}
