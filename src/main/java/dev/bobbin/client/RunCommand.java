package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.bobbin.client.terminal.SafeText;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "run",
        description = "Start a template's request now.",
        footer = {"", "Example:", "  bobbin run nightly -p partner=zenith --time 2027-05-20T02:30 --wait"})
public final class RunCommand extends StartCommand {
    @Parameters(paramLabel = "NAME", description = "The template.")
    String template = "";

    @Option(
            names = {"-p", "--param"},
            paramLabel = "KEY=VALUE",
            description = "A parameter. Repeatable; a key that is repeated makes a list.")
    List<String> params = new ArrayList<>();

    @Option(
            names = "--time",
            paramLabel = "TIME",
            description = "The time that it is for, in the template's zone (default: now).")
    @Nullable
    String time;

    @Option(
            names = "--id",
            paramLabel = "ID",
            description = "The job's id. The same request under the same id starts nothing.")
    @Nullable
    String requestId;

    @Option(names = "--dry-run", description = "Show the filled request, and start nothing.")
    boolean dryRun;

    @Override
    String path() {
        return RestClient.templatePath(template) + "/run";
    }

    @Override
    byte[] request() {
        ObjectNode request = Json.MAPPER
                .createObjectNode()
                .put("requestId", idOrNew(requestId, stemOf(template, "run")))
                .put("time", time)
                .put("dryRun", dryRun);
        ListMultimap<String, String> values = LinkedListMultimap.create();
        for (String param : params) {
            int equals = param.indexOf('=');
            if (equals < 1) {
                throw ClientFailure.usage("Write the parameter " + Texts.quote(param) + " as KEY=VALUE.");
            }
            values.put(param.substring(0, equals), param.substring(equals + 1));
        }
        ObjectNode given = request.putObject("params");
        values.asMap().forEach((key, all) -> given.putPOJO(key, all.size() == 1 ? Iterables.getOnlyElement(all) : all));
        return Json.write(request);
    }

    @Override
    void printAnswer(JsonNode preview) {
        out().println(SafeText.block(RequestFiles.write(preview.path("request")).stripTrailing()));
    }
}
