package dev.bobbin.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.admission.Admission;
import dev.bobbin.model.Json;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "submit",
        description = "Send a request that is written as JSON, or as YAML in a .yaml file.",
        footer = {"", "Examples:", "  bobbin submit request.json --wait", "  make-request | bobbin submit -"})
public final class SubmitCommand extends StartCommand {
    @Parameters(paramLabel = "FILE", description = "The request, or - for standard input.")
    String file = "";

    @Override
    byte[] request() {
        if (!RequestFiles.isYaml(file)) {
            return RequestFiles.bytesOf(file, Admission.MAX_REQUEST_BYTES);
        }
        List<ObjectNode> requests = RequestFiles.read(file);
        if (requests.size() > 1) {
            throw ClientFailure.usage(
                    file + " holds " + requests.size() + " requests. Make them the steps of one pipeline.");
        }
        return Json.write(requests.get(0));
    }
}
