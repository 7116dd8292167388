package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.protocol.Tokenizer;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Word count as the manual describes it, written the obvious way. */
public final class ReferenceCount {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+");
    private static final Pattern TOKEN = Pattern.compile("[^ \\t\\n\\r\\f]+");

    private ReferenceCount() {}

    public static Map<String, Long> words(String text) {
        return of(text, Tokenizer.WORDS, false, 50);
    }

    /** In the order of the output. */
    public static Map<String, Long> of(String text, Tokenizer tokenizer, boolean lowercase, int maxLength) {
        boolean whitespace = tokenizer == Tokenizer.WHITESPACE;
        Map<String, Long> counts = (whitespace ? TOKEN : WORD)
                .matcher(text)
                .results()
                .map(java.util.regex.MatchResult::group)
                .filter(word -> whitespace || word.codePointCount(0, word.length()) <= maxLength)
                .map(word -> lowercase ? word.toLowerCase(Locale.ROOT) : word)
                .collect(Collectors.groupingBy(word -> word, Collectors.counting()));
        Map<String, Long> sorted = new LinkedHashMap<>();
        counts.keySet().stream()
                .map(org.apache.hadoop.io.Text::new)
                .sorted()
                .map(Object::toString)
                .forEach(word -> sorted.put(word, counts.get(word)));
        return sorted;
    }
}
