package dev.bobbin.client.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.JobId;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Templates, for a person. Their times are in their own zones, as their crons mean them. */
public final class TemplateReport {
    private static final String INDENT = "  ";
    private static final int MAX_SKIPS = 10;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("EEE yyyy-MM-dd HH:mm:ss xxx", Locale.ENGLISH);

    private final JsonNode template;
    private final PrintWriter out;

    public TemplateReport(JsonNode template, PrintWriter out) {
        this.template = template;
        this.out = out;
    }

    public static void printList(List<JsonNode> templates, PrintWriter out) {
        Table table = new Table("", 1);
        table.add("TEMPLATE", "VERSION", "SCHEDULE", "NEXT", "NOTE");
        for (JsonNode template : templates) {
            TemplateReport one = new TemplateReport(template, out);
            boolean fires = !template.path("paused").asBoolean()
                    && !template.path("nextTimes").isEmpty();
            table.add(
                    one.name(),
                    template.path("version").asText(),
                    template.has("schedule") ? one.schedule() : "-",
                    fires ? one.time(template.at("/nextTimes/0")) : "-",
                    template.path("paused").asBoolean() ? "paused" + one.pause() : one.failures());
        }
        table.print(out);
    }

    public static void printBackfill(JsonNode preview, PrintWriter out) {
        Table table = new Table("");
        table.add("TIME", "SO FAR", "BACK-FILL");
        for (JsonNode time : preview.path("times")) {
            table.add(
                    time(time.path("time"), preview.path("timeZone")),
                    time.path("before").asText().replace("none", "never ran"),
                    time.path("runs").asBoolean() ? "would run" : "left alone");
        }
        table.print(out);
        out.println(
                preview.path("toRun").asInt() + " of " + preview.path("total").asInt() + " times would run.");
    }

    public void print() {
        out.println(
                SafeText.line(name() + " version " + template.path("version").asText()));
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("Description", SafeText.joined(template.path("description").asText()));
        facts.put("Runs", template.at("/request/type").asText() + steps());
        facts.put(
                "Parameters",
                template.path("params")
                        .propertyStream()
                        .map(param ->
                                param.getKey() + (param.getValue().isNull() ? " (required)" : "=" + param.getValue()))
                        .collect(Collectors.joining(", ")));
        facts.put("Schedule", template.has("schedule") ? schedule() : "");
        facts.put("Changed", time(template.path("changeTime")) + by(template.path("changedBy")));
        facts.put("Paused", template.has("pause") ? time(template.at("/pause/time")) + pause() : "");
        facts.put("Failures", failures());
        facts.values().removeIf(String::isEmpty);
        Table table = new Table(INDENT);
        facts.forEach(table::add);
        table.print(out);
        printNextTimes();
        printSkips();
    }

    public void printChange(boolean isDryRun) {
        String version = "version " + template.path("version").asText();
        String change = !template.path("changed").asBoolean()
                ? " is unchanged, at " + version
                : (isDryRun ? " would be " : " is now ") + version;
        out.println(SafeText.line(name() + change + (template.has("pause") ? ", and paused" + pause() : "") + "."));
        printNextTimes();
    }

    public void printState() {
        boolean paused = template.path("paused").asBoolean();
        out.println(SafeText.line(name() + (template.path("changed").asBoolean() ? " is now " : " was already ")
                + (paused ? "paused" + pause() : "active") + "."));
        if (!paused) {
            printNextTimes();
        }
    }

    private void printNextTimes() {
        if (!template.has("schedule")) {
            out.println("It has no schedule, and runs only when asked.");
            return;
        }
        if (template.path("nextTimes").isEmpty()) {
            out.println("Its schedule has ended.");
            return;
        }
        out.println(SafeText.line("Next times in "
                + template.path("effectiveTimeZone").asText() + (template.has("pause") ? ", if it is resumed" : "")));
        template.path("nextTimes").forEach(time -> out.println(INDENT + time(time)));
    }

    private void printSkips() {
        if (template.path("skips").isEmpty()) {
            return;
        }
        Table table = new Table(INDENT);
        template.path("skips")
                .valueStream()
                .limit(MAX_SKIPS)
                .forEach(skip -> table.add(
                        skip.path("reason").asText(),
                        time(skip.path("from")),
                        skip.path("count").asInt() == 1
                                ? ""
                                : "to " + time(skip.path("to")) + " ("
                                        + skip.path("count").asText("many") + " times)"));
        out.println("Skipped");
        table.print(out);
    }

    private String name() {
        String tenant = template.path("tenant").asText();
        return (tenant.equals(JobId.DEFAULT_TENANT) ? "" : tenant + "~")
                + template.path("name").asText();
    }

    private String steps() {
        JsonNode steps = template.at("/request/steps");
        return steps.isEmpty()
                ? ""
                : steps.valueStream().map(step -> step.path("id").asText()).collect(Collectors.joining(", ", ": ", ""));
    }

    private String schedule() {
        return template.at("/schedule/cron").asText() + " "
                + template.path("effectiveTimeZone").asText();
    }

    private String pause() {
        JsonNode pause = template.path("pause");
        return (pause.path("automatic").asBoolean() ? " by itself" : by(pause.path("by")))
                + (pause.has("reason") ? " (" + pause.get("reason").asText() + ")" : "");
    }

    private String failures() {
        int failures = template.path("failuresInARow").asInt();
        return failures == 0 ? "" : failures == 1 ? "the last run failed" : "the last " + failures + " runs failed";
    }

    private static String by(JsonNode sender) {
        return sender.isTextual() ? " by " + sender.asText() : "";
    }

    private String time(JsonNode instant) {
        return time(instant, template.path("effectiveTimeZone"));
    }

    private static String time(JsonNode instant, JsonNode zone) {
        return TIME.format(Instant.parse(instant.asText()).atZone(ZoneId.of(zone.asText())));
    }
}
