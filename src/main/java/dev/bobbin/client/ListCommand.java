package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.client.terminal.JobList;
import dev.bobbin.model.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "list",
        description = "List jobs, newest first.",
        footer = {"", "Example:", "  bobbin list --status failed,killed --since 12h"})
public final class ListCommand extends ClientCommand {
    private static final int MAX_PAGE = 1_000;

    @Option(
            names = "--status",
            paramLabel = "pending|running|succeeded|failed|killed|rejected",
            description = "One, or several with commas.")
    List<String> statuses = new ArrayList<>();

    @Option(names = "--type", paramLabel = "wordcount|ftp-ingest|jar", description = "Only jobs of this type.")
    String type = "";

    @Option(names = "--name", paramLabel = "NAME", description = "Only runs of this recurring job.")
    String name = "";

    @Option(
            names = {"-l", "--label"},
            paramLabel = "KEY[=VALUE]",
            description = "Only jobs with this label. Repeatable.")
    List<String> labels = new ArrayList<>();

    @Option(names = "--since", paramLabel = "WHEN", description = "Such as 2h, or 2027-05-20T00:00:00Z.")
    String since = "";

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
        StringJoiner query = new StringJoiner("&", "/api/jobs?", "").add("limit=" + pageSize);
        Map.of("status", String.join(",", statuses), "type", type, "name", name, "since", since, "cursor", cursor)
                .forEach((parameter, value) -> query.add(parameter + "=" + RestClient.encode(value)));
        labels.forEach(label -> query.add("label=" + RestClient.encode(label)));
        return query.toString();
    }
}
