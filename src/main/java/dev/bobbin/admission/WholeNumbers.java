package dev.bobbin.admission;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.std.NumberDeserializers;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.function.Function;

/** Reads {@code 5.0} as 5, since many languages write every number so. {@code 5.5} is still refused. */
final class WholeNumbers<T extends Number> extends JsonDeserializer<T> {
    private final Class<T> type;
    private final Function<BigDecimal, T> exactly;
    private final JsonDeserializer<?> usual;

    WholeNumbers(Class<T> type, Function<BigDecimal, T> exactly) {
        this.type = type;
        this.exactly = exactly;
        this.usual = NumberDeserializers.find(type, type.getName());
    }

    @Override
    public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        if (parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
            try {
                return exactly.apply(parser.getDecimalValue());
            } catch (ArithmeticException | NumberFormatException e) {
                // The usual reader has the complaint.
            }
        }
        return type.cast(usual.deserialize(parser, context));
    }
}
