package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.terminal.JobReport;
import dev.bobbin.client.terminal.SafeText;
import dev.bobbin.model.JobStatus;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** What every command that talks to the service has: its address, the form of the output, and how it fails. */
@CommandLine.Command(
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpAutoWidth = true,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:success",
            "1:the job did not succeed",
            "2:bad usage, or a rejected request",
            "3:the service is unreachable"
        })
abstract class ClientCommand implements Callable<Integer> {
    private static final String DEFAULT_URL = "http://127.0.0.1:8080";

    @Option(
            names = "--url",
            paramLabel = "URL",
            order = 900,
            description = "The service (default: BOBBIN_URL, or " + DEFAULT_URL + "). A token goes in BOBBIN_TOKEN.")
    @Nullable
    String url;

    @Option(
            names = "--tenant",
            paramLabel = "NAME",
            order = 901,
            description = "The tenant to act for, if your roles allow several (default: BOBBIN_TENANT).")
    String tenant = variable("BOBBIN_TENANT", "");

    @Option(names = "--json", order = 902, description = "Print the answer as one line of JSON.")
    boolean json;

    @SuppressWarnings("NullAway.Init")
    @CommandLine.Spec
    CommandSpec spec;

    abstract void run(RestClient service) throws InterruptedException;

    @Override
    public final Integer call() throws InterruptedException {
        // --json and --url may also come before the subcommand.
        CommandLine.ParseResult root = spec.root().commandLine().getParseResult();
        json |= root.hasMatchedOption("--json");
        String address = url != null ? url : root.matchedOptionValue("--url", variable("BOBBIN_URL", DEFAULT_URL));
        try {
            if (root.originalArgs().stream().anyMatch(argument -> argument.contains("\ufffd"))) {
                throw ClientFailure.usage("An argument is not valid in this locale's encoding. Set LC_ALL=C.UTF-8.");
            }
            run(new RestClient(address, variable("BOBBIN_TOKEN", ""), tenant));
            return 0;
        } catch (ClientFailure failure) {
            err().println("bobbin: " + SafeText.message(String.valueOf(failure.getMessage())));
            return failure.kind.exitCode;
        }
    }

    final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    /** Prints the answer as JSON if that was asked for, and otherwise for people. */
    final void print(JsonNode answer, Runnable forPeople) {
        if (json) {
            out().println(SafeText.line(answer.toString()));
        } else {
            forPeople.run();
        }
    }

    /** For the answer to a change of a template. */
    final void printChange(JsonNode template, Runnable forPeople) {
        print(template, forPeople);
        template.path("warnings").forEach(warning -> err().println(SafeText.line(warning.asText())));
    }

    static void requireNoError(JsonNode job) {
        if (job.has("error")) {
            boolean rejected = job.path("status").asText().equals(JobStatus.REJECTED.name());
            String message = JobReport.failure(job);
            throw new ClientFailure(
                    rejected ? ClientFailure.Kind.REFUSED : ClientFailure.Kind.JOB_FAILED,
                    message + LocalFiles.hint(job.path("request"), message));
        }
    }

    private static String variable(String name, String otherwise) {
        String value = System.getenv(name);
        return value == null || value.isBlank() ? otherwise : value;
    }
}
