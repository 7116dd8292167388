package dev.bobbin.admission;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Durations;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a request's JSON strictly, and turns each of the parser's complaints into one that names the remedy. */
public final class RequestJson {
    private static final int MAX_DEPTH = 8;
    private static final String EXAMPLE = "Send one JSON object, such as {\"type\": \"wordcount\", ...}.";

    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .build())
            .addModule(new SimpleModule()
                    .addDeserializer(Duration.class, new DurationReader())
                    .addDeserializer(Integer.class, new WholeNumbers<>(Integer.class, BigDecimal::intValueExact))
                    .addDeserializer(Long.class, new WholeNumbers<>(Long.class, BigDecimal::longValueExact)))
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(
                    DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS,
                    DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
            // Unknown fields are refused before binding, against all the records that share the object.
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT, DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
            .build();

    private static final ClassValue<List<String>> FIELDS = new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> record) {
            return Arrays.stream(record.getRecordComponents())
                    .map(RecordComponent::getName)
                    .toList();
        }
    };

    private RequestJson() {}

    public static ObjectNode parse(byte @Nullable [] bytes) {
        if (bytes == null) {
            throw JobException.invalid("The record has no value. " + EXAMPLE);
        }
        try (JsonParser parser = MAPPER.createParser(bytes)) {
            JsonNode tree = MAPPER.readTree(parser);
            if (tree == null) {
                throw JobException.invalid("The request is empty. " + EXAMPLE);
            }
            if (!(tree instanceof ObjectNode object)) {
                throw JobException.invalid(
                        "The request is a JSON " + tree.getNodeType().name().toLowerCase(Locale.ROOT) + ". " + EXAMPLE);
            }
            if (parser.nextToken() != null) {
                throw JobException.invalid("More follows the request's closing brace. Send each request on its own.");
            }
            return object;
        } catch (StreamConstraintsException e) {
            throw JobException.invalid("The request is nested more than " + MAX_DEPTH
                    + " levels deep, or has an overlong" + " number or field name. Send one flat JSON object.");
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            String cause = e.getOriginalMessage().replaceFirst("(?s)(:| \\()[^:(]*(`|\\[Source).*", "");
            throw JobException.invalid(
                    "The request is not valid JSON" + where + ": " + Texts.cap(cause, 300) + ". Send UTF-8"
                            + " with plain double quotes, each backslash doubled, and no comments or trailing commas.");
        } catch (IOException e) {
            throw JobException.invalid("The request is not valid JSON text: " + e.getMessage() + ". Send it as UTF-8.");
        }
    }

    /** In lower case. */
    static String typeOf(ObjectNode request, List<String> known) {
        if (!request.path("type").isTextual()) {
            throw JobException.invalid("The request needs a 'type': one of " + String.join(", ", known) + ".");
        }
        String type = request.get("type").asText();
        String name = type.toLowerCase(Locale.ROOT);
        if (!known.contains(name)) {
            throw JobException.invalid("Unknown type " + Texts.quote(type) + ". Did you mean '"
                    + Suggestions.nearest(name, known) + "'? The types are " + String.join(", ", known) + ".");
        }
        return name;
    }

    /** Runs the checks of one part of a request, and names that part in their refusal. */
    static <T> T within(String part, Supplier<T> checks) {
        try {
            return checks.get();
        } catch (JobException e) {
            throw new JobException(e.error().code(), part + ": " + e.getMessage());
        }
    }

    static void requireKnownFields(ObjectNode request, String type, List<Class<?>> records) {
        request.fieldNames().forEachRemaining(field -> {
            if (!field.equals("type")
                    && records.stream().noneMatch(record -> FIELDS.get(record).contains(field))) {
                List<String> known = Stream.concat(
                                Stream.of("type"), records.stream().flatMap(record -> FIELDS.get(record).stream()))
                        .toList();
                throw JobException.invalid(
                        "Unknown field " + Texts.quote(field) + ". Did you mean '" + Suggestions.nearest(field, known)
                                + "'? The fields of " + type + " are: " + String.join(", ", known) + ".");
            }
        });
    }

    static <T> T bind(ObjectNode request, Class<T> record) {
        try {
            return MAPPER.treeToValue(request, record);
        } catch (JsonProcessingException e) {
            List<JsonMappingException.Reference> path =
                    e instanceof JsonMappingException mapping ? mapping.getPath() : List.of();
            String field = path.isEmpty() ? "" : path.get(0).getFieldName();
            if (Throwables.getRootCause(e) instanceof JobException refusal) {
                throw new JobException(
                        refusal.error().code(), (field.isEmpty() ? "" : "'" + field + "': ") + refusal.getMessage());
            }
            Class<?> wanted = e instanceof MismatchedInputException mismatch ? mismatch.getTargetType() : null;
            String subject = path.size() > 1 ? "Each value in '" + field + "'" : "'" + field + "'";
            throw JobException.invalid(subject + " must be " + describe(wanted) + ", but the request has "
                    + Texts.cap(request.path(field).toString(), 200) + ".");
        }
    }

    private static String describe(@Nullable Class<?> type) {
        if (type == null || Number.class.isAssignableFrom(type)) {
            return "a whole number within its range";
        }
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .map(value -> value.toString().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(", ", "one of ", ""));
        }
        if (type == Boolean.class) {
            return "true or false";
        }
        if (type == Duration.class) {
            return Durations.FORM;
        }
        if (Map.class.isAssignableFrom(type) || type == ObjectNode.class) {
            return "an object of names and values";
        }
        return Collection.class.isAssignableFrom(type) ? "a list of strings" : "a string";
    }

    private static final class DurationReader extends JsonDeserializer<Duration> {
        @Override
        public Duration deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return Durations.parse(parser.getText())
                    .orElseThrow(() -> MismatchedInputException.from(parser, Duration.class, "not a duration"));
        }
    }
}
