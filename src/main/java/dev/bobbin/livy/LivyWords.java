package dev.bobbin.livy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.model.Json;
import jakarta.ws.rs.core.Response;
import java.util.Map;
import java.util.regex.Pattern;

/** Gives Bobbin's messages the names that a client of Livy knows. */
final class LivyWords {
    /** Livy's name for each field that it calls something else. */
    static final Map<String, String> FIELDS = Map.of("mainClass", "className", "libJars", "jars");

    /** Not as a part of a path or a key, which is the user's text. */
    private static final Pattern FIELD =
            Pattern.compile("(?<![\\w/.-])(" + String.join("|", FIELDS.keySet()) + ")(?![\\w/-]|\\.\\w)");

    private LivyWords() {}

    /** Only the last line, which has the remedy, is changed. Those before it may quote the driver. */
    static String in(String message) {
        int lastLine = message.lastIndexOf('\n') + 1;
        return message.substring(0, lastLine)
                + FIELD.matcher(message.substring(lastLine))
                        .replaceAll(field -> FIELDS.get(field.group()))
                        .replaceFirst("^The id '[^']*' belongs", "The Idempotency-Key belongs")
                        .replace("a new requestId", "a new Idempotency-Key")
                        .replace("With a requestId", "With the same Idempotency-Key");
    }

    static Response in(Response problem) {
        ObjectNode body = Json.read((byte[]) problem.getEntity(), ObjectNode.class);
        body.put("detail", in(body.path("detail").asText()));
        return Response.fromResponse(problem).entity(Json.write(body)).build();
    }
}
