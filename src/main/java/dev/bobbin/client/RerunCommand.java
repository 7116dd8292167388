package dev.bobbin.client;

import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Step;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "rerun", description = "Start a finished job's request again, under a new id.")
public final class RerunCommand extends StartCommand {
    private static final int MAX_STEM_LENGTH = 60;

    @Parameters(paramLabel = "JOB", description = "The finished job's id.")
    String jobId = "";

    @Option(names = "--id", paramLabel = "ID", description = "The new job's id.")
    @Nullable
    String requestId;

    @Option(names = "--downstream", description = "Also rerun the jobs that failed because this one did.")
    boolean downstream;

    @Option(names = "--force", description = "Even if it ended as OUTCOME_UNKNOWN, and so may have run.")
    boolean force;

    /** What a pipeline's longest step adds to its id. */
    private int stepRoom;

    @Override
    String path() {
        return RestClient.jobPath(jobId) + "/rerun";
    }

    @Override
    void prepare(RestClient service) {
        if (requestId == null && jobId.length() > MAX_STEM_LENGTH - 1 - Step.MAX_ID) {
            stepRoom = service.get(RestClient.jobPath(jobId))
                    .path("steps")
                    .valueStream()
                    .mapToInt(step -> 1 + step.path("id").asText().length())
                    .max()
                    .orElse(0);
        }
    }

    @Override
    byte[] request() {
        String stem = JobId.isValid(jobId)
                ? new JobId(jobId.replaceFirst("\\.rerun-\\p{XDigit}{12}$", "")).stem(MAX_STEM_LENGTH - stepRoom)
                        + ".rerun"
                : "rerun";
        return Json.write(Map.of("requestId", idOrNew(requestId, stem), "downstream", downstream, "force", force));
    }
}
