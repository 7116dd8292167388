package dev.bobbin.client;

import dev.bobbin.admission.Admission;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "submit",
        description = "Send a request that is written as JSON.",
        footer = {"", "Examples:", "  bobbin submit request.json --wait", "  make-request | bobbin submit -"})
public final class SubmitCommand extends StartCommand {
    @Parameters(paramLabel = "FILE", description = "The request, or - for standard input.")
    String file = "";

    @Override
    byte[] request() {
        try (InputStream in = file.equals("-") ? System.in : new FileInputStream(file)) {
            // One byte too many is enough for the service to refuse it.
            return in.readNBytes(Admission.MAX_REQUEST_BYTES + 1);
        } catch (IOException e) {
            throw ClientFailure.usage("Cannot read " + e.getMessage() + ". Name a JSON file, or - for standard input.");
        }
    }
}
