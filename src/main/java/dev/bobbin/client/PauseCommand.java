package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.terminal.TemplateReport;
import dev.bobbin.model.Json;
import java.util.Collections;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "pause", description = "Pause a template's schedule. The runs that it has made go on.")
public final class PauseCommand extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The template.")
    String template = "";

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for whoever looks at the template.")
    @Nullable
    String reason;

    @Override
    void run(RestClient service) {
        JsonNode answer = service.post(
                RestClient.templatePath(template) + "/pause", Json.write(Collections.singletonMap("reason", reason)));
        printChange(answer, new TemplateReport(answer, out())::printState);
    }
}
