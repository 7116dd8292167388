package dev.bobbin.admission;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import dev.bobbin.ledger.index.JobFilter;
import dev.bobbin.ledger.index.JobSearch;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The query of {@code GET /api/jobs}, whose filters also choose jobs to cancel. */
public final class ListQuery {
    private static final List<String> NAMES = List.of(
            "status", "type", "name", "template", "label", "search", "since", "endedSince", "steps", "limit", "cursor");
    private static final int DEFAULT_LIMIT = 50;
    private static final int MAX_LIMIT = 1_000;

    private final QueryParameters parameters;

    public ListQuery(Map<String, List<String>> parameters) {
        this(parameters, NAMES);
    }

    /** For an address that takes only some of the parameters. */
    public ListQuery(Map<String, List<String>> parameters, List<String> names) {
        this.parameters = new QueryParameters(parameters, names);
    }

    /** A query that has no pages. */
    static ListQuery ofFilters(Map<String, List<String>> parameters) {
        return new ListQuery(
                parameters,
                NAMES.stream()
                        .filter(name -> !name.equals("limit") && !name.equals("cursor"))
                        .toList());
    }

    public JobFilter filter(Predicate<String> tenants) {
        return new JobFilter(
                tenants,
                parameters
                        .all("status")
                        .flatMap(Splitter.on(',').trimResults()::splitToStream)
                        .map(ListQuery::status)
                        .collect(Collectors.toSet()),
                parameters.first("type").orElse(null),
                parameters.first("name").orElse(null),
                parameters.first("template").orElse(null),
                parameters.all("label").map(ListQuery::label).toList(),
                parameters.first("since").map(text -> moment("since", text)).orElse(null),
                parameters
                        .first("endedSince")
                        .map(text -> moment("endedSince", text))
                        .orElse(null),
                parameters.isOn("steps", true),
                new JobSearch(parameters.first("search").orElse("")));
    }

    public int pageSize() {
        return parameters.count("limit", DEFAULT_LIMIT, MAX_LIMIT);
    }

    public long belowSequence() {
        Long sequence = Longs.tryParse(parameters.first("cursor").orElse(String.valueOf(Long.MAX_VALUE)));
        if (sequence == null || sequence < 1) {
            throw JobException.invalid("'cursor' must be the nextCursor of an earlier page.");
        }
        return sequence;
    }

    private static JobStatus status(String text) {
        return Arrays.stream(JobStatus.values())
                .filter(status -> status.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> JobException.invalid("Unknown status " + Texts.quote(text) + ". Use one of "
                        + Arrays.toString(JobStatus.values()) + "."));
    }

    private static Map.Entry<String, Optional<String>> label(String text) {
        int equals = text.indexOf('=');
        return equals < 0
                ? Map.entry(text, Optional.empty())
                : Map.entry(text.substring(0, equals), Optional.of(text.substring(equals + 1)));
    }

    private static Instant moment(String name, String text) {
        Optional<Duration> ago = Durations.parse(text).filter(duration -> Math.abs(duration.toDays()) < 100_000);
        try {
            // An offset's plus sign, typed into a URL, arrives as a space.
            return ago.isPresent()
                    ? Instant.now().minus(ago.get())
                    : OffsetDateTime.parse(text.replace(' ', '+')).toInstant();
        } catch (DateTimeParseException e) {
            throw JobException.invalid(
                    "'" + name + "' must be a time such as 2024-05-20T14:30:00Z, or " + Durations.FORM + ".");
        }
    }
}
