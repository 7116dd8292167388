package dev.bobbin.admission.placeholders;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts the parts of one string together. A part that the request's author did not write stays a value: it cannot add a
 * glob, a second path or an option, or lead out of the folder in which the author has put it.
 */
final class Values {
    /** Nothing in these is read as a path or an option. */
    private static final Set<String> PLAIN_FIELDS = Set.of("labels", "stopWords", "userWords");

    private static final CharMatcher GLOB = CharMatcher.anyOf("*?[]{}\\").or(CharMatcher.javaIsoControl());
    private static final Pattern OPTION = Pattern.compile("(?<![^\\s'\"])-(?!\\d++(?:\\.\\d++)?(?!\\S))");
    private static final Splitter NAMES = Splitter.on('/').omitEmptyStrings();

    /** {@code foreign} names the placeholder, if its value comes from somebody other than the author. */
    record Part(JsonNode value, @Nullable String foreign) {
        static Part of(String text) {
            return new Part(TextNode.valueOf(text), null);
        }
    }

    private Values() {}

    static boolean isPlain(String field) {
        return PLAIN_FIELDS.contains(field);
    }

    /** A string that is one placeholder takes its value's type. */
    static JsonNode join(String field, List<Part> parts) {
        if (parts.size() == 1) {
            Part only = parts.get(0);
            (only.value.isArray() ? only.value.valueStream() : Stream.of(only.value))
                    .forEach(value -> text(field, List.of(new Part(value, only.foreign))));
            return only.value;
        }
        return TextNode.valueOf(text(field, parts));
    }

    private static String text(String field, List<Part> parts) {
        StringBuilder filled = new StringBuilder();
        // The same text with a harmless value in each foreign part.
        StringBuilder intended = new StringBuilder();
        for (Part part : parts) {
            if (!part.value.isValueNode()) {
                throw JobException.invalid("A placeholder in '" + field + "' stands for "
                        + Texts.cap(part.value.toString(), 100)
                        + ". A list of plain values can be a whole field, and nothing else can be filled in.");
            }
            filled.append(part.value.asText());
            intended.append(part.foreign == null ? part.value.asText() : "x");
        }
        List<Part> foreign = parts.stream().filter(part -> part.foreign != null).toList();
        if (!foreign.isEmpty() && !isPlain(field)) {
            additionOf(foreign, filled.toString(), intended.toString()).ifPresent(addition -> {
                throw JobException.invalid("In '" + field + "', "
                        + foreign.stream()
                                .map(part -> part.foreign + " = " + Texts.quote(part.value.asText()))
                                .distinct()
                                .collect(Collectors.joining(" and "))
                        + " would " + addition
                        + ". A value cannot do that: give a plain one, or write that part into the template.");
            });
        }
        return filled.toString();
    }

    private static Optional<String> additionOf(List<Part> foreign, String filled, String intended) {
        boolean isInAPath = intended.contains("/");
        if (foreign.stream().anyMatch(part -> GLOB.matchesAnyOf(part.value.asText()))) {
            return Optional.of("add a glob, a backslash or a control character");
        }
        if ((isInAPath || intended.contains("{"))
                && foreign.stream().anyMatch(part -> part.value.asText().contains(","))) {
            return Optional.of("add a second path");
        }
        if (countOf("..", filled) > countOf("..", intended)) {
            return Optional.of("add '..'");
        }
        if (isInAPath && depthOf(filled) < depthOf(intended)) {
            return Optional.of("leave out a folder's name");
        }
        return OPTION.matcher(filled).results().count()
                        > OPTION.matcher(intended).results().count()
                ? Optional.of("add an option")
                : Optional.empty();
    }

    /** A path can follow an option's equals sign, or stand in a list or in a command. */
    private static long countOf(String name, String text) {
        return Splitter.on(CharMatcher.anyOf("/=,:'\"").or(CharMatcher.whitespace()))
                .splitToStream(text)
                .filter(name::equals)
                .count();
    }

    private static long depthOf(String path) {
        return NAMES.splitToStream(path).filter(name -> !name.equals(".")).count();
    }
}
