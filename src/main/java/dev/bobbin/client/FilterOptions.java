package dev.bobbin.client;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose jobs, to list them or to cancel them. */
final class FilterOptions {
    @Option(
            names = "--status",
            paramLabel = "pending|running|succeeded|failed|killed|rejected",
            description = "One, or several with commas.")
    List<String> statuses = new ArrayList<>();

    @Option(
            names = "--type",
            paramLabel = "wordcount|ftp-ingest|jar|spark|pipeline|backfill",
            description = "Only jobs of this type.")
    @Nullable
    String type;

    @Option(names = "--name", paramLabel = "NAME", description = "Only runs of this recurring job.")
    @Nullable
    String name;

    @Option(names = "--template", paramLabel = "NAME", description = "Only runs of this template.")
    @Nullable
    String template;

    @Option(
            names = {"-l", "--label"},
            paramLabel = "KEY[=VALUE]",
            description = "Only jobs with this label. Repeatable.")
    List<String> labels = new ArrayList<>();

    @Option(names = "--since", paramLabel = "WHEN", description = "Such as 2h, or 2027-05-20T00:00:00Z.")
    @Nullable
    String since;

    /** Each option that was given, as {@code &NAME=VALUE}. An empty value is kept, for the service to judge. */
    String query() {
        StringBuilder query = new StringBuilder();
        statuses.forEach(status -> add(query, "status", status));
        add(query, "type", type);
        add(query, "name", name);
        add(query, "template", template);
        labels.forEach(label -> add(query, "label", label));
        add(query, "since", since);
        return query.toString();
    }

    private static void add(StringBuilder query, String parameter, @Nullable String value) {
        if (value != null) {
            query.append('&').append(parameter).append('=').append(RestClient.encode(value));
        }
    }
}
