package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.terminal.SafeText;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "delete-template",
        description = "Delete a template with its schedule and its history. The runs that it has made go on.")
public final class DeleteTemplateCommand extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The template.")
    String template = "";

    @Override
    void run(RestClient service) {
        JsonNode answer = service.call("DELETE", RestClient.templatePath(template), null);
        printChange(
                answer, () -> out().println(SafeText.line(answer.path("name").asText() + " is deleted.")));
    }
}
