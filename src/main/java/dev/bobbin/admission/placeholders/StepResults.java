package dev.bobbin.admission.placeholders;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.bobbin.admission.Admission;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.LateValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Puts earlier steps' results into a step's request: samples when it is admitted, and the real ones before it starts. */
public final class StepResults {
    /** Bobbin makes these itself. Any other, such as a top word, can come from the data. */
    private static final Set<String> OWN_FIELDS = Set.of("outputPath", "manifestPath");

    private static final Map<String, Object> OF_ANY_JOB = Map.of(
            "jobId",
            "job",
            "applicationIds",
            List.of("application_1_0001"),
            "attempt",
            1,
            "startTime",
            "2027-01-01T00:00:00Z",
            "finishTime",
            "2027-01-01T00:00:01Z",
            "durationMs",
            1_000,
            "counters",
            Map.of(),
            "labels",
            Map.of());

    private StepResults() {}

    public static ObjectNode filled(ObjectNode request, List<LateValue> late, Function<JobId, JsonNode> results) {
        Map<JobId, JsonNode> read = new HashMap<>();
        return fill(request, late, (step, field) -> {
            JsonNode value = valueIn(read.computeIfAbsent(step, results), field);
            if (value.isMissingNode() || value.isNull()) {
                throw JobException.invalid("The result of " + Texts.quote(step) + " has no " + Texts.quote(field)
                        + ". Check that result, and use one of its fields.");
            }
            return value;
        });
    }

    /** {@code ownFields} gives the sample of those fields that a step's type adds. */
    public static ObjectNode sampled(
            ObjectNode request, List<LateValue> late, Function<JobId, Map<String, Object>> ownFields) {
        ObjectNode sampled = fill(request, late, (step, field) -> {
            Map<String, Object> sample = new TreeMap<>(OF_ANY_JOB);
            sample.putAll(ownFields.apply(step));
            JsonNode value = isKeyed(field)
                    ? IntNode.valueOf(1)
                    : valueIn(Json.MAPPER.valueToTree(sample), field.replaceAll("\\.\\d+", ".0"));
            if (value.isMissingNode()) {
                throw JobException.invalid("Unknown placeholder: the result of "
                        + Texts.quote(step.name().replaceAll(".*\\.", "")) + " will have no " + Texts.quote(field)
                        + ". It has " + String.join(", ", sample.keySet()) + ".");
            }
            return value;
        });
        // Labels show while the job waits, and a sample would look like a real value.
        late.stream()
                .filter(value -> Values.isPlain(fieldOf(value)))
                .forEach(value -> value.set(sampled, request.at(value.pointer())));
        return sampled;
    }

    private static ObjectNode fill(
            ObjectNode request, List<LateValue> late, BiFunction<JobId, String, JsonNode> lookUp) {
        ObjectNode filled = request.deepCopy();
        long room = Admission.MAX_REQUEST_BYTES;
        for (LateValue value : late) {
            List<Values.Part> parts = new ArrayList<>();
            for (LateValue.Piece piece : value.pieces()) {
                JobId step = piece.step();
                Values.Part part = step == null
                        ? Values.Part.of(piece.text())
                        : new Values.Part(
                                lookUp.apply(step, piece.text()),
                                OWN_FIELDS.contains(piece.text()) ? null : "the " + piece.text() + " of " + step);
                room -= step == null ? 0 : part.value().toString().length();
                if (room < 0) {
                    throw new JobException(Admission.TOO_LARGE);
                }
                parts.add(part);
            }
            value.set(filled, Values.join(fieldOf(value), parts));
        }
        return filled;
    }

    private static String fieldOf(LateValue value) {
        return JsonPointer.compile(value.pointer()).getMatchingProperty();
    }

    /** A counter's or a label's name can hold dots. */
    private static boolean isKeyed(String field) {
        return field.startsWith("counters.") || field.startsWith("labels.");
    }

    private static JsonNode valueIn(JsonNode result, String field) {
        JsonPointer place = JsonPointer.empty();
        for (String name : Splitter.on('.').limit(isKeyed(field) ? 2 : 10).split(field)) {
            place = place.appendProperty(name);
        }
        return result.at(place);
    }
}
