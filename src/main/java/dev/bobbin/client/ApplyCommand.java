package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.client.terminal.SafeText;
import dev.bobbin.client.terminal.TemplateReport;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.RequestTypes;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "apply",
        description = "Create or replace the templates in YAML or JSON files.",
        footer = {"", "Examples:", "  bobbin apply nightly.yaml --dry-run", "  bobbin apply templates/"})
public final class ApplyCommand extends ClientCommand {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "A file, a folder of .yaml, .yml and .json files, or - for standard input.")
    List<String> files = new ArrayList<>();

    @Option(names = "--dry-run", description = "Check them and show the next run's request, but change nothing.")
    boolean dryRun;

    @Option(
            names = "--retry-for",
            paramLabel = "DURATION",
            description = "How long to wait for a service that does not answer (default: ${DEFAULT-VALUE}).")
    String retryFor = "0s";

    private record Written(String file, ObjectNode template) {}

    @Override
    void run(RestClient service) throws InterruptedException {
        Map<String, Written> templates = readAll();
        Waiting waiting = new Waiting();
        waiting.retryFor = retryFor;
        int refused = 0;
        for (Map.Entry<String, Written> entry : templates.entrySet()) {
            ObjectNode template = entry.getValue().template();
            try {
                byte[] body = Json.write(dryRun ? template.put("dryRun", true) : template);
                JsonNode answer = waiting.throughOutages(
                        () -> service.call("PUT", RestClient.templatePath(entry.getKey()), body), err());
                printChange(answer, () -> show(answer));
            } catch (ClientFailure failure) {
                if (failure.kind != ClientFailure.Kind.REFUSED) {
                    throw failure;
                }
                String message = entry.getValue().file() + ", " + entry.getKey() + ": " + failure.getMessage();
                if (templates.size() == 1) {
                    throw ClientFailure.usage(message);
                }
                err().println("bobbin: " + SafeText.joined(message));
                refused++;
            }
        }
        if (refused > 0) {
            throw ClientFailure.usage(refused + " of " + templates.size() + " templates were refused.");
        }
    }

    private void show(JsonNode answer) {
        new TemplateReport(answer, out()).printChange(dryRun);
        if (answer.has("filled")) {
            out().println(SafeText.block("Request\n"
                    + RequestFiles.write(answer.get("filled")).indent(2).stripTrailing()));
        } else if (dryRun) {
            err().println("It needs parameters. Once it is applied, `bobbin run --dry-run` shows its request.");
        }
    }

    /** All are read before any is sent, so that a file which cannot be read changes nothing. */
    private Map<String, Written> readAll() {
        Map<String, Written> byName = new LinkedHashMap<>();
        for (String file : files.stream().flatMap(ApplyCommand::filesIn).toList()) {
            for (ObjectNode template : RequestFiles.read(file)) {
                if (!template.path("type").asText(RequestTypes.TEMPLATE).equalsIgnoreCase(RequestTypes.TEMPLATE)) {
                    throw ClientFailure.usage(
                            file + " holds a " + template.get("type").asText()
                                    + " request. Send that with `bobbin submit`, or make it the 'request' of a template.");
                }
                // As in Compose, such a field only holds anchors.
                template.remove(template.propertyStream()
                        .map(Map.Entry::getKey)
                        .filter(field -> field.startsWith("x-"))
                        .toList());
                String name = template.path("name").asText("");
                if (name.isEmpty()) {
                    throw ClientFailure.usage("A template in " + file + " has no 'name'. Give it one.");
                }
                String tenant = template.path("tenant").asText(JobId.DEFAULT_TENANT);
                Written earlier = byName.put(
                        tenant.equals(JobId.DEFAULT_TENANT) ? name : tenant + "~" + name, new Written(file, template));
                if (earlier != null) {
                    throw ClientFailure.usage("Two templates are named " + name + ", in " + earlier.file() + " and "
                            + file + ". Rename one.");
                }
            }
        }
        return byName;
    }

    private static Stream<String> filesIn(String argument) {
        String[] names = new File(argument).list();
        if (names == null) {
            return Stream.of(argument);
        }
        List<String> found = Stream.of(names)
                .filter(name -> name.matches("(?is)[^.].*\\.(ya?ml|json)"))
                .sorted()
                .map(name -> new File(argument, name).getPath())
                .toList();
        if (found.isEmpty()) {
            throw ClientFailure.usage(argument + " has no .yaml, .yml or .json file. Name the folder that has them.");
        }
        return found.stream();
    }
}
