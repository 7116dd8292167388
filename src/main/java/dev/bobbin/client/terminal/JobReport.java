package dev.bobbin.client.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One job, for a person: what it is, how it went, and what it found. */
public final class JobReport {
    private static final String INDENT = "  ";
    private static final int BAR_WIDTH = 30;

    private final JsonNode job;
    private final PrintWriter out;

    public JobReport(JsonNode job, PrintWriter out) {
        this.job = job;
        this.out = out;
    }

    public void print() {
        String progress = job.has("startTime") && !job.has("finishTime") ? " " + Formats.percent(job) + "%" : "";
        out.println(SafeText.line(text("jobId") + " " + text("status") + progress));
        printFacts();
        if (job.path("attempts").size() > 1) {
            section(
                    "Attempts",
                    "attempts",
                    new Table(INDENT),
                    (table, attempt) -> table.add(
                            attempt.path("attempt").asText(),
                            Formats.time(attempt.path("startTime")),
                            attempt.path("applicationId").asText(),
                            SafeText.joined(attempt.at("/error/message").asText())));
        }
        section(
                "Steps",
                "steps",
                new Table(INDENT),
                (table, step) -> table.add(
                        step.path("id").asText(),
                        step.path("status").asText(),
                        step.path("jobId").asText()));
        double most = job.at("/topWords/0/count").asDouble();
        section(
                "Top words",
                "topWords",
                new Table(INDENT, 1),
                (table, top) -> table.add(
                        top.path("word").asText(),
                        Formats.number(top.path("count")),
                        Formats.bar(top.path("count").asDouble() / most, BAR_WIDTH)));
        section(
                "Files",
                "files",
                new Table(INDENT, 1),
                (table, file) ->
                        table.add(file.path("source").asText(), Formats.number(file.path("size")) + " B", fate(file)));
        section("Warnings", "warnings", new Table(INDENT), (table, warning) -> table.add(warning.asText()));
    }

    public void printCounters() {
        Table table = new Table(INDENT, 1);
        job.path("counters")
                .propertyStream()
                .sorted(Map.Entry.comparingByKey())
                .forEach(counter -> table.add(counter.getKey(), Formats.number(counter.getValue())));
        out.printf("%nCounters%n");
        table.print(out);
    }

    /** The sentence for standard error about a job that did not succeed. */
    public static String failure(JsonNode job) {
        return job.at("/error/code").asText() + ": " + job.at("/error/message").asText();
    }

    private void printFacts() {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("Type", text("type") + (job.has("engine") ? " (" + text("engine") + ")" : ""));
        facts.put("Name", text("name"));
        facts.put(
                "Labels",
                job.path("labels")
                        .propertyStream()
                        .map(label -> label.getKey() + "=" + label.getValue().asText())
                        .collect(Collectors.joining(", ")));
        facts.put(
                "Template",
                job.has("template")
                        ? text("template") + ", version " + text("templateVersion")
                        : job.at("/backfill/template").asText());
        facts.put("Step of", text("pipeline"));
        facts.put("For the time", Formats.time(job.path("nominalTime")));
        facts.put("Times", backfillTotals(job.path("backfill")));
        facts.put("Running", Formats.list(job.at("/backfill/running")));
        facts.put("Failed", Formats.list(job.at("/backfill/failures")));
        facts.put("Rerun of", text("rerunOf"));
        facts.put("Rerun as", Formats.list(job.path("reruns")));
        facts.put("Submitted", Formats.time(job.path("submitTime")));
        facts.put("Submitted by", text("submittedBy"));
        facts.put("Cancelled by", text("cancelledBy"));
        facts.put("Abandoned by", text("abandonedBy"));
        facts.put(job.has("finishTime") ? "Took" : "Running for", Formats.elapsed(job));
        facts.put("Stopping", stopping());
        facts.put("Waiting for", Formats.list(job.path("waitingFor")));
        facts.put("YARN", text("trackingUrl"));
        facts.put(
                "Used",
                job.has("usage")
                        ? Formats.number(job.at("/usage/vcoreSeconds")) + " vcore-seconds, "
                                + Formats.number(job.at("/usage/memoryMbSeconds")) + " MB-seconds"
                        : "");
        facts.put("Output", text("outputPath"));
        facts.put("Manifest", text("manifestPath"));
        facts.put("Words", Formats.number(job.path("totalWords")));
        facts.put("Files", fileTotals(job.path("counters")));
        facts.put("Exit code", text("exitCode"));
        facts.values().removeIf(String::isEmpty);
        Table table = new Table(INDENT);
        facts.forEach(table::add);
        table.print(out);
    }

    /** An attempt has its error from the moment that it is to stop, and its finish time once it has. */
    private String stopping() {
        JsonNode attempt = job.path("attempts").path(job.path("attempts").size() - 1);
        if (!attempt.has("error") || attempt.has("finishTime")) {
            return "";
        }
        return attempt.at("/error/code").asText()
                + (job.has("waitingFor") ? "; if it cannot stop, an admin can end it with 'bobbin abandon'" : "");
    }

    private static String backfillTotals(JsonNode backfill) {
        return backfill.isEmpty()
                ? ""
                : "%s in all: %s succeeded, %s failed, %s had run already"
                        .formatted(
                                backfill.path("total"),
                                backfill.path("succeeded"),
                                backfill.path("failed"),
                                backfill.path("kept"));
    }

    private static String fate(JsonNode file) {
        String source = file.path("source").asText();
        String target = file.path("target").asText();
        return file.path("outcome").asText()
                + (file.has("change") ? ", " + file.get("change").asText() : "")
                + (file.has("copiedBy") ? " from " + file.get("copiedBy").asText() : "")
                + (source.endsWith(target) ? "" : ", as " + target);
    }

    private static String fileTotals(JsonNode counters) {
        String changes = totals(counters, "new", "replaced");
        String outcomes = totals(counters, "inherited", "skipped", "deferred", "ignored", "failed");
        String copied = totals(counters, "copied");
        String brought = changes.isEmpty()
                ? copied
                : (copied.isEmpty() ? Formats.number(counters.path("FILES_TOTAL")) + " to copy" : copied) + " ("
                        + changes + ")";
        return brought + (brought.isEmpty() || outcomes.isEmpty() ? "" : ", ") + outcomes;
    }

    private static String totals(JsonNode counters, String... kinds) {
        return Stream.of(kinds)
                .map(outcome -> Map.entry(outcome, counters.path("FILES_" + outcome.toUpperCase(Locale.ROOT))))
                .filter(total -> total.getValue().asLong() > 0)
                .map(total -> Formats.number(total.getValue()) + " " + total.getKey())
                .collect(Collectors.joining(", "));
    }

    private void section(String title, String field, Table table, BiConsumer<Table, JsonNode> addRow) {
        if (!job.path(field).isEmpty()) {
            job.get(field).forEach(item -> addRow.accept(table, item));
            out.printf("%n%s%n", title);
            table.print(out);
        }
    }

    private String text(String field) {
        return job.path(field).asText();
    }
}
