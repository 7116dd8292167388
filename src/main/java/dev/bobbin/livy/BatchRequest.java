package dev.bobbin.livy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.admission.RequestJson;
import dev.bobbin.admission.Suggestions;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.rest.ApiDescriptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the body of Livy's {@code POST /batches} into a {@code spark} request, which admission then checks as any other. */
final class BatchRequest {
    static final String APP_NAME = "spark.app.name";
    /** A batch has no use for these. Admission or the caller says why. */
    private static final Set<String> UNLISTED = Set.of("type", "requestId", "engine");

    private static final List<String> FIELDS = Stream.concat(
                    ApiDescriptions.jsonSchema("SparkRequest")
                            .orElseThrow()
                            .path("properties")
                            .propertyStream()
                            .map(Map.Entry::getKey),
                    Stream.of("proxyUser"))
            .filter(field -> !UNLISTED.contains(field))
            .map(field -> LivyWords.FIELDS.getOrDefault(field, field))
            .sorted()
            .toList();

    private BatchRequest() {}

    /** {@code user} is the Hadoop user that the caller's jobs run as. */
    static ObjectNode translate(byte[] body, String user) {
        ObjectNode request = RequestJson.parse(body);
        request.removeIf(JsonNode::isNull);
        request.fieldNames().forEachRemaining(BatchRequest::requireKnown);
        LivyWords.FIELDS.forEach((ours, livys) -> {
            if (request.has(livys) && request.replace(ours, request.remove(livys)) != null) {
                throw JobException.invalid("The batch has both '" + livys + "' and '" + ours + "'. Keep one.");
            }
        });
        JsonNode proxyUser = request.remove("proxyUser");
        if (proxyUser != null && !proxyUser.asText().equals(user)) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    "This caller's jobs run as " + Texts.quote(user) + ", so 'proxyUser' cannot be "
                            + Texts.quote(proxyUser.asText())
                            + ". Leave it out, or use a token of that user's tenant.");
        }
        if (request.has("conf") && !request.get("conf").isObject()) {
            throw JobException.invalid("'conf' must be an object, such as {\"spark.sql.shuffle.partitions\": \"50\"}.");
        }
        ObjectNode conf = request.withObjectProperty("conf");
        // To Livy a name is a title. Jobs that share one of Bobbin's names would take turns.
        Optional.ofNullable(request.remove("name")).ifPresent(name -> conf.set(APP_NAME, name));
        Optional.ofNullable(conf.remove("spark.yarn.queue")).ifPresent(queue -> request.putIfAbsent("queue", queue));
        return request;
    }

    private static void requireKnown(String field) {
        if (!FIELDS.contains(field) && !UNLISTED.contains(field) && !LivyWords.FIELDS.containsKey(field)) {
            throw JobException.invalid(
                    "Unknown field " + Texts.quote(field) + ". Did you mean '" + Suggestions.nearest(field, FIELDS)
                            + "'? The fields of a batch are: " + String.join(", ", FIELDS) + ".");
        }
    }
}
