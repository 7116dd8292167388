package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.terminal.TemplateReport;
import dev.bobbin.model.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "backfill",
        description = "Run a template for a range of its schedule's past times.",
        footer = {"", "Example:", "  bobbin backfill nightly --from 2027-05-01 --to 2027-05-05 --rerun failed --wait"})
public final class BackfillCommand extends StartCommand {
    @Parameters(paramLabel = "NAME", description = "The template.")
    String template = "";

    @Option(
            names = "--from",
            paramLabel = "TIME",
            required = true,
            description = "A date or a time, in the schedule's zone.")
    String from = "";

    @Option(
            names = "--to",
            paramLabel = "TIME",
            required = true,
            description = "Included. A date stands for its whole day.")
    String to = "";

    @Option(
            names = "--rerun",
            paramLabel = "none|failed|all",
            description = "Which of the times that have run are run again (default: ${DEFAULT-VALUE}).")
    String rerun = "none";

    @Option(
            names = "--max-running",
            paramLabel = "N",
            description = "How many run at once (default: ${DEFAULT-VALUE}).")
    int maxRunning = 1;

    @Option(
            names = "--id",
            paramLabel = "ID",
            description = "The back-fill's id. The same request under the same id starts nothing.")
    @Nullable
    String requestId;

    @Option(names = "--dry-run", description = "Show which times would run, and start nothing.")
    boolean dryRun;

    @Override
    String path() {
        return RestClient.templatePath(template) + "/backfill";
    }

    @Override
    byte[] request() {
        return Json.write(Map.of(
                "requestId", idOrNew(requestId, stemOf(template, "template") + ".backfill"),
                "from", from,
                "to", to,
                "rerun", rerun,
                "maxRunning", maxRunning,
                "dryRun", dryRun));
    }

    @Override
    void printAnswer(JsonNode preview) {
        TemplateReport.printBackfill(preview, out());
    }
}
