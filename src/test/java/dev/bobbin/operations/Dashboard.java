package dev.bobbin.operations;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The chart's dashboard, asking its queries as Grafana would. */
final class Dashboard {
    static final int RANGE_SECONDS = 900;
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)");
    private static final Pattern LEGEND = Pattern.compile("\\{\\{(\\w+)}}");
    private static final Pattern GROUPING = Pattern.compile("by \\(([^)]+)\\)");
    private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.+), (\\w+)\\)");

    private final JsonNode json =
            Json.MAPPER.readTree(Path.of("helm/dashboard.json").toFile());
    private final Prometheus prometheus;

    Dashboard(Prometheus prometheus) throws IOException {
        this.prometheus = prometheus;
    }

    /** By panel, the value of each legend or table row. Filters that are not chosen are on All. */
    Map<String, Map<String, Double>> panels(Map<String, String> chosen) throws IOException {
        Map<String, Map<String, Double>> panels = new LinkedHashMap<>();
        for (JsonNode panel : json.get("panels")) {
            Map<String, Double> shown = new TreeMap<>();
            for (JsonNode target : panel.get("targets")) {
                String expression = fill(target.get("expr").asText(), chosen);
                String legend = target.path("legendFormat").asText();
                Matcher labels = target.has("format") ? GROUPING.matcher(expression) : LEGEND.matcher(legend);
                if (labels.find()) {
                    shown.putAll(prometheus.query(expression, labels.group(1).split(", ", -1)));
                } else {
                    prometheus.query(expression).values().forEach(value -> shown.put(legend, value));
                }
            }
            panels.put(panel.get("title").asText(), shown);
        }
        return panels;
    }

    /** What each filter's menu offers. */
    Map<String, Set<String>> menus() throws IOException {
        Map<String, Set<String>> menus = new HashMap<>();
        for (JsonNode variable : json.at("/templating/list")) {
            Matcher query = LABEL_VALUES.matcher(fill(variable.get("query").asText(), Map.of()));
            if (query.matches()) {
                String label = query.group(2);
                menus.put(
                        variable.get("name").asText(),
                        prometheus
                                .query("count by (%s) (%s)".formatted(label, query.group(1)), label)
                                .keySet());
            }
        }
        return menus;
    }

    private String fill(String expression, Map<String, String> chosen) {
        Map<String, String> values =
                new HashMap<>(Map.of("__range", RANGE_SECONDS + "s", "__rate_interval", RANGE_SECONDS + "s"));
        json.at("/templating/list")
                .forEach(variable -> values.put(
                        variable.get("name").asText(), variable.path("allValue").asText()));
        values.putAll(chosen);
        return VARIABLE.matcher(expression).replaceAll(name -> requireNonNull(values.get(name.group(1)), name.group()));
    }
}
