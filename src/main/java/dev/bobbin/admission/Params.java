package dev.bobbin.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.admission.placeholders.Bindings;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import java.time.ZonedDateTime;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A template's parameters. Each is text, a number, true or false, or a list of those. */
final class Params {
    static final int MAX_PARAMS = 100;

    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]{0,63}");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,17})");

    private Params() {}

    /** Null stands for a required parameter in a template, and for an absent one in a run. */
    static ObjectNode checked(@Nullable JsonNode params) {
        if (params == null || params.isNull()) {
            return Json.MAPPER.createObjectNode();
        }
        CommonFields.require(
                params.isObject() && params.size() <= MAX_PARAMS,
                "'params' must be an object of at most " + MAX_PARAMS + " names and values.");
        params.forEachEntry((name, value) -> {
            CommonFields.require(
                    NAME.matcher(name).matches(),
                    "The parameter " + Texts.quote(name)
                            + " needs a name of up to 64 ASCII letters, digits, '_' or '-', starting with a letter.");
            CommonFields.require(
                    value.isValueNode()
                            || (value.isArray()
                                    && value.valueStream().allMatch(one -> one.isValueNode() && !one.isNull())),
                    "The parameter " + Texts.quote(name)
                            + " must be text, a number, true or false, or a list of those.");
        });
        return (ObjectNode) params;
    }

    static List<String> requiredAmong(JsonNode declared) {
        return declared.propertyStream()
                .filter(param -> param.getValue().isNull())
                .map(Map.Entry::getKey)
                .toList();
    }

    static Bindings bind(JsonNode declared, JsonNode given, ZonedDateTime time, JobId id) {
        Map<String, JsonNode> values = new LinkedHashMap<>();
        declared.forEachEntry(values::put);
        Set<String> foreign = new HashSet<>();
        given.forEachEntry((name, value) -> {
            JsonNode usual = values.get(name);
            if (usual == null) {
                throw JobException.invalid("Unknown parameter " + Texts.quote(name) + ". The template has "
                        + (values.isEmpty() ? "none" : String.join(", ", values.keySet())) + ".");
            }
            JsonNode typed = value.isNull() ? usual : typedLike(usual, name, value);
            if (!typed.equals(usual)) {
                values.put(name, typed);
                foreign.add(name);
            }
        });
        values.forEach((name, value) -> CommonFields.require(
                !value.isNull(),
                "The parameter " + Texts.quote(name) + " has no default. Give it a value in 'params', or with -p "
                        + name + "=VALUE."));
        return new Bindings(values, foreign, time, id, id);
    }

    /** A command line and a form send text, so text is read as whatever the default is. */
    private static JsonNode typedLike(JsonNode usual, String name, JsonNode value) {
        if (usual.isArray()) {
            return value.isArray() ? value : Json.MAPPER.createArrayNode().add(value);
        }
        CommonFields.require(
                usual.isNull() || value.isValueNode(),
                "The parameter " + Texts.quote(name) + " takes one value, not a list.");
        String text = value.asText();
        if (usual.isBoolean()) {
            CommonFields.require(
                    text.matches("(?i)true|false"),
                    "The parameter " + Texts.quote(name) + " must be true or false, but is " + Texts.quote(text) + ".");
            return BooleanNode.valueOf(Boolean.parseBoolean(text));
        }
        if (usual.isNumber() && !value.isNumber()) {
            CommonFields.require(
                    text.matches("-?\\d{1,30}(\\.\\d{1,30})?"),
                    "The parameter " + Texts.quote(name) + " must be a number, but is " + Texts.quote(text) + ".");
            // Any other stays as it was typed, with its leading or trailing zeros.
            return WHOLE_NUMBER.matcher(text).matches() ? LongNode.valueOf(Long.parseLong(text)) : value;
        }
        return value;
    }
}
