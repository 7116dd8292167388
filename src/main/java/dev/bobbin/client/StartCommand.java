package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.bobbin.client.terminal.JobReport;
import dev.bobbin.client.terminal.SafeText;
import dev.bobbin.model.JobId;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** A command that starts a job. */
abstract class StartCommand extends ClientCommand {
    private static final int STEM_BESIDE_A_STEP = 34;

    @CommandLine.Mixin
    Waiting waiting = new Waiting();

    abstract byte[] request();

    /** Whatever the request needs to be sent first. */
    void prepare(RestClient service) {}

    String path() {
        return "/api/jobs";
    }

    /** With an id of its own, a request that got no answer can be sent again. */
    static String idOrNew(@Nullable String id, String stem) {
        return id != null ? id : stem + "-" + "%012x".formatted(new SecureRandom().nextLong() >>> 16);
    }

    /** Short enough that a pipeline's id leaves room for any step's. */
    static String stemOf(String name, String otherwise) {
        return JobId.isValid(name) ? new JobId(name).stem(STEM_BESIDE_A_STEP) : otherwise;
    }

    /** For an answer that is no job, such as that of a dry run. */
    void printAnswer(JsonNode answer) {
        out().println(SafeText.block(answer.toPrettyString()));
    }

    @Override
    final void run(RestClient service) throws InterruptedException {
        prepare(service);
        byte[] request = request();
        JsonNode id = RestClient.parse(request).path("requestId");
        Supplier<JsonNode> accepted = Suppliers.memoize(() -> service.post(path(), request));
        JsonNode job;
        try {
            job = waiting.follow(service, accepted, id.isTextual(), err());
        } catch (ClientFailure failure) {
            throw failure.kind == ClientFailure.Kind.NO_ANSWER && id.isTextual()
                    ? new ClientFailure(
                            failure.kind, failure.getMessage() + " The request's id is " + id.asText() + ".")
                    : new ClientFailure(
                            failure.kind,
                            failure.getMessage()
                                    + LocalFiles.hint(RestClient.parse(request), String.valueOf(failure.getMessage())));
        }
        if (!job.has("jobId")) {
            print(job, () -> printAnswer(job));
            return;
        }
        print(
                job,
                waiting.wanted
                        ? new JobReport(job, out())::print
                        : () -> out().println(SafeText.line(job.path("jobId").asText())));
        List<String> downstream = accepted.get()
                .path("downstream")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        if (!downstream.isEmpty()) {
            err().println(SafeText.line("Also started: " + String.join(", ", downstream)));
        }
        requireNoError(job);
        if (waiting.wanted) {
            awaitAll(service, downstream);
        }
    }

    private void awaitAll(RestClient service, List<String> ids) throws InterruptedException {
        List<JsonNode> ended = new ArrayList<>();
        for (String id : ids) {
            JsonNode job = waiting.follow(service, id, err());
            ended.add(job);
            if (!json) {
                out().println();
                new JobReport(job, out()).print();
            }
        }
        ended.forEach(ClientCommand::requireNoError);
    }
}
