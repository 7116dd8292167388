package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.client.terminal.JobList;
import dev.bobbin.model.Json;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "list",
        description = "List jobs, newest first.",
        footer = {"", "Example:", "  bobbin list --status failed,killed --since 12h"})
public final class ListCommand extends ClientCommand {
    private static final int MAX_PAGE = 1_000;

    @CommandLine.Mixin
    FilterOptions filters = new FilterOptions();

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "The most jobs to show (default: ${DEFAULT-VALUE}).")
    int limit = 50;

    @Option(names = "--cursor", paramLabel = "CURSOR", description = "Go on from an earlier listing's nextCursor.")
    String cursor = "";

    @Override
    void run(RestClient service) {
        if (limit < 1) {
            throw ClientFailure.usage("--limit must be 1 or more.");
        }
        ObjectNode listing = Json.MAPPER.createObjectNode();
        ArrayNode jobs = listing.putArray("jobs");
        do {
            JsonNode page = service.get(query(Math.min(limit - jobs.size(), MAX_PAGE)));
            page.path("jobs").forEach(jobs::add);
            listing.set("nextCursor", page.get("nextCursor"));
            cursor = page.path("nextCursor").asText("");
        } while (!cursor.isEmpty() && jobs.size() < limit);

        print(listing, () -> {
            if (jobs.isEmpty()) {
                err().println("No jobs were found.");
            } else {
                JobList.print(jobs, out());
            }
            if (!cursor.isEmpty()) {
                err().println("There are older jobs. Raise --limit to see them.");
            }
        });
    }

    private String query(int pageSize) {
        return "/api/jobs?limit=" + pageSize + "&cursor=" + RestClient.encode(cursor) + filters.query();
    }
}
