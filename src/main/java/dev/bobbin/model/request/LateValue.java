package dev.bobbin.model.request;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.model.JobId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A string in a step's request that needs an earlier step's result. It is kept in pieces, so that text which other
 * placeholders have yielded is never read for placeholders again.
 *
 * @param pointer where it stands in the request, as a JSON Pointer
 */
public record LateValue(String pointer, List<Piece> pieces) {
    /** Plain text, or, with a {@code step}, the field of that step's result that {@code text} names. */
    public record Piece(String text, @Nullable JobId step) {}

    public void set(ObjectNode request, JsonNode value) {
        JsonPointer place = JsonPointer.compile(pointer);
        JsonNode parent = request.at(place.head());
        if (parent instanceof ArrayNode list) {
            list.set(place.last().getMatchingIndex(), value);
        } else {
            ((ObjectNode) parent).set(place.last().getMatchingProperty(), value);
        }
    }

    long heapBytes() {
        return pieces.stream()
                .mapToLong(piece -> 200 + 2L * piece.text.length())
                .sum();
    }
}
