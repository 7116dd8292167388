package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.terminal.Formats;
import dev.bobbin.client.terminal.SafeText;
import dev.bobbin.model.Json;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "maintenance",
        description = "Keep jobs from starting, let them start again, or show which holds.",
        footer = {"", "Example:", "  bobbin maintenance on --reason 'HDFS upgrade' --wait"})
public final class MaintenanceCommand extends ClientCommand {
    private static final String PATH = "/api/dispatch";
    private static final Duration POLL = Duration.ofSeconds(1);

    @Parameters(
            paramLabel = "on|off",
            arity = "0..1",
            description = "Either needs an admin. Without one, it shows the state.")
    @Nullable
    String wanted;

    @Option(names = "--reason", paramLabel = "TEXT", description = "What every waiting job shows, to every tenant.")
    String reason = "";

    @Option(
            names = {"-w", "--wait"},
            description = "Return only once no attempt is active, or maintenance is off.")
    boolean wait;

    @Override
    void run(RestClient service) throws InterruptedException {
        JsonNode state = wanted == null
                ? service.get(PATH)
                : service.post(PATH + verb(wanted), Json.write(Map.of("reason", reason)));
        while (wait
                && state.path("paused").asBoolean()
                && state.path("activeAttempts").asInt() > 0) {
            Thread.sleep(POLL.toMillis());
            state = service.get(PATH);
        }
        String summary = describe(state);
        print(state, () -> out().println(SafeText.line(summary)));
    }

    private static String verb(String wanted) {
        return switch (wanted.toLowerCase(Locale.ROOT)) {
            case "on" -> "/pause";
            case "off" -> "/resume";
            default -> throw ClientFailure.usage("Write `bobbin maintenance on` or `bobbin maintenance off`.");
        };
    }

    private static String describe(JsonNode state) {
        int active = state.path("activeAttempts").asInt();
        return "Maintenance is " + (state.path("paused").asBoolean() ? "on" : "off")
                + (state.has("since") ? " since " + Formats.time(state.get("since")) : "")
                + (state.has("by") ? ", set by " + state.get("by").asText() : "")
                + (state.has("reason") ? " (" + state.get("reason").asText() + ")" : "")
                + ". " + active + (active == 1 ? " attempt is" : " attempts are") + " active.";
    }
}
