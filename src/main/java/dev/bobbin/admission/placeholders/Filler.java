package dev.bobbin.admission.placeholders;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.admission.Suggestions;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.LateValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the placeholders of one request, value by value after parsing. What they yield is never read again. */
public final class Filler {
    private static final String BRACES = "{{";
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{\\s*+(?:[\"']\\{\\{[\"']\\s*+|([^{}]*+))}}");
    private static final Pattern BROKEN =
            Pattern.compile("\\{\\s*+(?:params|steps)\\.|\\{\\{\\s*+(?:time|date|jobId|runId)");
    private static final Pattern OF_OOZIE =
            Pattern.compile("\\$\\{(?:(?:YEAR|MONTH|DAY|HOUR|MINUTE|nameNode)}|(?:coord|wf):)");
    private static final Pattern STEP = Pattern.compile("steps\\.([^.]++)\\.(.+)");
    /** They decide where a step stands among the jobs, which is settled when it is accepted. */
    private static final Set<String> EARLY_FIELDS = Set.of("name", "after", "inputFrom");

    /** The strings that need earlier steps' results still show their placeholders. */
    public record Filled(ObjectNode request, List<LateValue> late) {}

    private final Map<String, JobId> steps;
    private long room;

    /** {@code room} is how many characters the placeholders may yield, over all calls. */
    public Filler(Map<String, JobId> steps, long room) {
        this.steps = steps;
        this.room = room;
    }

    public Filled fill(ObjectNode request, Bindings bindings) {
        List<LateValue> late = new ArrayList<>();
        return new Filled((ObjectNode) fill(request, JsonPointer.empty(), bindings, late), late);
    }

    private JsonNode fill(JsonNode node, JsonPointer place, Bindings bindings, List<LateValue> late) {
        if (node instanceof ObjectNode object) {
            ObjectNode filled = object.objectNode();
            object.forEachEntry((key, value) -> {
                if (key.contains(BRACES)) {
                    throw JobException.invalid(
                            "The name " + Texts.quote(key) + " holds a placeholder. Only values can.");
                }
                filled.set(key, fill(value, place.appendProperty(key), bindings, late));
            });
            return filled;
        }
        if (node instanceof ArrayNode list) {
            ArrayNode filled = list.arrayNode();
            list.forEach(value -> filled.add(fill(value, place.appendIndex(filled.size()), bindings, late)));
            return filled;
        }
        return node.isTextual() && node.asText().contains("{") ? fill(node.asText(), place, bindings, late) : node;
    }

    private JsonNode fill(String text, JsonPointer place, Bindings bindings, List<LateValue> late) {
        String field = place.getMatchingProperty();
        if (OF_OOZIE.matcher(text).find()) {
            throw JobException.invalid(
                    Texts.quote(text) + " in '" + field
                            + "' has one of Oozie's variables. Write a placeholder instead, as in {{date:yyyy/MM/dd}} or {{params.day}}.");
        }
        List<Values.Part> parts = new ArrayList<>();
        List<LateValue.Piece> pieces = new ArrayList<>();
        int end = 0;
        for (Matcher found = PLACEHOLDER.matcher(text); end < text.length(); ) {
            boolean isAhead = found.find(end);
            if (!isAhead || found.start() > end) {
                String literal = text.substring(end, isAhead ? found.start() : text.length());
                if (BROKEN.matcher(literal).find()) {
                    throw JobException.invalid(Texts.quote(text) + " in '" + field
                            + "' has half a placeholder. Put two braces on each side, as in {{params.day}}.");
                }
                parts.add(Values.Part.of(literal));
                pieces.add(new LateValue.Piece(literal, null));
                end += literal.length();
            }
            if (isAhead) {
                String expression =
                        found.group(1) == null ? null : found.group(1).strip();
                Optional<LateValue.Piece> ofAStep =
                        expression == null ? Optional.empty() : stepResult(expression, field);
                Values.Part part = expression == null
                        ? Values.Part.of(BRACES)
                        : ofAStep.isPresent() ? Values.Part.of(found.group()) : valueOf(expression, bindings);
                spend(part.value());
                parts.add(part);
                pieces.add(
                        ofAStep.orElseGet(() -> new LateValue.Piece(part.value().asText(), null)));
                end = found.end();
            }
        }
        if (pieces.stream().anyMatch(piece -> piece.step() != null)) {
            late.add(new LateValue(place.toString(), List.copyOf(pieces)));
        }
        return Values.join(field, parts);
    }

    private void spend(JsonNode value) {
        room -= value.isValueNode() ? value.asText().length() : value.toString().length();
        if (room < 0) {
            throw new JobException(
                    ErrorCode.REQUEST_TOO_LARGE,
                    "The placeholders yield more than 256 KB. Use shorter values, or fewer.");
        }
    }

    private Optional<LateValue.Piece> stepResult(String expression, String field) {
        Matcher step = STEP.matcher(expression);
        if (!step.matches()) {
            return Optional.empty();
        }
        if (steps.isEmpty() || EARLY_FIELDS.contains(field)) {
            throw JobException.invalid("'" + field + "' cannot use {{" + Texts.cap(expression, 100)
                    + "}}. Only a pipeline's steps can use a step's result, and not in name, after or inputFrom.");
        }
        JobId id = steps.get(step.group(1));
        if (id == null) {
            throw unknown(
                    expression, "Did you mean the step '" + Suggestions.nearest(step.group(1), steps.keySet()) + "'?");
        }
        return Optional.of(new LateValue.Piece(step.group(2), id));
    }

    private static Values.Part valueOf(String expression, Bindings bindings) {
        if (expression.startsWith("params.")) {
            String name = expression.substring("params.".length());
            JsonNode value = bindings.params().get(name);
            if (value == null) {
                throw unknown(
                        expression,
                        bindings.params().isEmpty()
                                ? "Declare it in the 'params' of a template."
                                : "Did you mean '"
                                        + Suggestions.nearest(
                                                name, bindings.params().keySet())
                                        + "'? If not, declare it in 'params'.");
            }
            return new Values.Part(value, bindings.given().contains(name) ? expression : null);
        }
        if (expression.equals("jobId") || expression.equals("runId")) {
            return Values.Part.of((expression.equals("jobId") ? bindings.jobId() : bindings.runId()).value());
        }
        if (TimePlaceholder.isMeantBy(expression)) {
            return Values.Part.of(TimePlaceholder.fill(expression, bindings.time()));
        }
        throw unknown(
                expression,
                "Use params.NAME, steps.ID.FIELD, time, date, jobId or runId. For two plain braces, write {{'{{'}}.");
    }

    private static JobException unknown(String expression, String remedy) {
        return JobException.invalid("Unknown placeholder {{" + Texts.cap(expression, 100) + "}}. " + remedy);
    }
}
