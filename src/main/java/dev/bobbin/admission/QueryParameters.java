package dev.bobbin.admission;

import com.google.common.primitives.Ints;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The query of a REST address. An unknown name is refused, and an empty value is the same as none. */
public final class QueryParameters {
    private final Map<String, List<String>> values;

    public QueryParameters(Map<String, List<String>> values, List<String> knownNames) {
        for (String name : values.keySet()) {
            if (!knownNames.contains(name)) {
                throw JobException.invalid(
                        "Unknown parameter " + Texts.quote(name) + ". Use " + String.join(", ", knownNames) + ".");
            }
        }
        this.values = values;
    }

    Stream<String> all(String name) {
        return values.getOrDefault(name, List.of()).stream().filter(value -> !value.isEmpty());
    }

    public Optional<String> first(String name) {
        return all(name).findFirst();
    }

    boolean isOn(String name, boolean unlessGiven) {
        String value = first(name).orElse(String.valueOf(unlessGiven));
        if (!value.equals("true") && !value.equals("false")) {
            throw JobException.invalid("'" + name + "' must be true or false.");
        }
        return value.equals("true");
    }

    /** A number from 1 to {@code max}. */
    public int count(String name, int unlessGiven, int max) {
        Integer number = Ints.tryParse(first(name).orElse(String.valueOf(unlessGiven)));
        if (number == null || number < 1 || number > max) {
            throw JobException.invalid("'" + name + "' must be from 1 to " + max + ".");
        }
        return number;
    }
}
