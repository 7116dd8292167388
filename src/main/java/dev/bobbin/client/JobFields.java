package dev.bobbin.client;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.model.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every job. Each field here and in a subclass has its name in the request; the service checks the values. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.NON_PRIVATE)
abstract class JobFields {
    @Option(
            names = "--id",
            paramLabel = "ID",
            order = 500,
            description = "The job's id. The same request under the same id starts nothing.")
    @Nullable
    String requestId;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            order = 501,
            description = "A recurring job's name. Jobs of one name run one at a time.")
    @Nullable
    String name;

    @Option(
            names = {"-l", "--label"},
            paramLabel = "KEY=VALUE",
            order = 502,
            description = "A label to find the job by. Repeatable.")
    @Nullable
    Map<String, String> labels;

    @Option(
            names = "--after",
            paramLabel = "JOB",
            split = ",",
            hideParamSyntax = true,
            order = 503,
            description = "Jobs that must succeed first, with commas.")
    @Nullable
    List<String> after;

    @Option(
            names = "--engine",
            paramLabel = "yarn|local|auto",
            order = 504,
            description = "Where it runs (default: yarn, if there is a cluster).")
    @Nullable
    String engine;

    @Option(names = "--queue", paramLabel = "QUEUE", order = 505, description = "The YARN queue.")
    @Nullable
    String queue;

    @Option(names = "--priority", paramLabel = "N", order = 506, description = "The highest starts first (default: 0).")
    @Nullable
    Integer priority;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            order = 507,
            description = "Such as 90s or 2h, from the job's start (default: 24h).")
    @Nullable
    String timeout;

    @Option(
            names = "--max-attempts",
            paramLabel = "N",
            order = 508,
            description = "How often to try (default: 3, but 1 for a jar or Spark).")
    @Nullable
    Integer maxAttempts;

    @Option(
            names = "--conf",
            paramLabel = "KEY=VALUE",
            order = 509,
            description = "A Hadoop key that the operator allows, or a Spark key. Repeatable.")
    @Nullable
    Map<String, String> conf;

    @Option(
            names = "--wait-for",
            paramLabel = "PATH",
            order = 510,
            description = "A path or a glob that must exist before it starts. Repeatable.")
    @Nullable
    List<String> waitFor;

    @Option(
            names = "--wait-timeout",
            paramLabel = "DURATION",
            order = 511,
            description = "How long to wait for those paths (default: 24h).")
    @Nullable
    String waitTimeout;

    final byte[] request(String type) {
        ObjectNode request = Json.MAPPER
                .createObjectNode()
                .put("type", type)
                .put("requestId", StartCommand.idOrNew(requestId, type));
        return Json.write(request.setAll(Json.MAPPER.<ObjectNode>valueToTree(this)));
    }
}
