package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.client.terminal.JobList;
import dev.bobbin.client.terminal.TemplateReport;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.result.TemplateView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "templates",
        description = "List the templates, or show one.",
        footer = {"", "Example:", "  bobbin templates nightly --export > nightly.yaml"})
public final class TemplatesCommand extends ClientCommand {
    private static final int RECENT_RUNS = 10;

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "A template.")
    @Nullable
    String name;

    @Option(names = "--export", description = "Print it, or all of them, as YAML that `bobbin apply` reads.")
    boolean export;

    @Override
    void run(RestClient service) {
        if (export) {
            export(name == null ? all(service) : List.of(service.get(RestClient.templatePath(name))));
        } else if (name == null) {
            List<JsonNode> templates = all(service);
            print(Json.MAPPER.valueToTree(Map.of("templates", templates)), () -> {
                if (templates.isEmpty()) {
                    err().println("There are no templates. `bobbin apply FILE` adds one.");
                } else {
                    TemplateReport.printList(templates, out());
                }
            });
        } else {
            JsonNode template = service.get(RestClient.templatePath(name));
            print(template, () -> {
                new TemplateReport(template, out()).print();
                printRuns(service, template);
            });
        }
    }

    private void printRuns(RestClient service, JsonNode template) {
        ArrayNode runs = Json.MAPPER.createArrayNode();
        service.get("/api/jobs?limit=" + RECENT_RUNS + "&template="
                        + RestClient.encode(template.path("name").asText()))
                .path("jobs")
                .valueStream()
                .filter(run -> run.path("tenant").equals(template.path("tenant")))
                .forEach(runs::add);
        if (!runs.isEmpty()) {
            out().println();
            JobList.print(runs, out());
        }
    }

    private void export(List<JsonNode> templates) {
        boolean ofSeveralTenants = templates.stream()
                        .map(template -> template.path("tenant"))
                        .distinct()
                        .count()
                > 1;
        String separator = "";
        for (JsonNode template : templates) {
            ObjectNode written = Json.MAPPER.createObjectNode().put("type", RequestTypes.TEMPLATE);
            if (ofSeveralTenants) {
                written.set("tenant", template.get("tenant"));
            }
            written.setAll(
                    ((ObjectNode) template).remove(TemplateView.READ_ONLY).<ObjectNode>without("paused"));
            String before = separator;
            print(written, () -> out().print(before + RequestFiles.write(written)));
            separator = "---\n";
        }
        out().flush();
    }

    private static List<JsonNode> all(RestClient service) {
        List<JsonNode> templates = new ArrayList<>();
        String cursor = "";
        do {
            JsonNode page = service.get("/api/templates?cursor=" + RestClient.encode(cursor));
            page.path("templates").forEach(templates::add);
            cursor = page.path("nextCursor").asText("");
        } while (!cursor.isEmpty());
        return templates;
    }
}
