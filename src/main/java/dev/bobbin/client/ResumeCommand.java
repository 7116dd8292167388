package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.terminal.TemplateReport;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "resume", description = "Resume a template's schedule. The times of the pause get no runs.")
public final class ResumeCommand extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The template.")
    String template = "";

    @Override
    void run(RestClient service) {
        JsonNode answer = service.post(RestClient.templatePath(template) + "/resume", new byte[0]);
        printChange(answer, new TemplateReport(answer, out())::printState);
    }
}
