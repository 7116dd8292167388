package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.protocol.Tokenizer;
import java.text.BreakIterator;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.io.Text;

/** Word count as the manual describes it, written the obvious way. */
public final class ReferenceCount {
    private static final Pattern STYLE = Pattern.compile(
            "\\e\\[[!-?]*[mK]|\\e[()][0-~]|\\e\\][^\\e\\a\\r\\n]*(?:\\a|\\e\\\\)|(\\e\\[[!-?]*[@-~]|\\e[78Mc])");
    private static final Pattern INVISIBLE = Pattern.compile("[\\u00ad\\u2060\\ufe00-\\ufe0f\\x{e0100}-\\x{e01ef}]");
    private static final Pattern RUN = Pattern.compile("[\\p{L}\\p{M}\\p{N}\\u200c\\u200d\\u180e]+");
    private static final String THAI = "\\u0e01-\\u0e4e";
    private static final Pattern STRETCH = Pattern.compile("[" + THAI + "]+|[^" + THAI + "]+");
    private static final Pattern EDGES = Pattern.compile("^[\\u200c\\u200d\\u180e\\u0338]+|[\\u200c\\u200d\\u180e]+$");
    private static final Pattern LETTER_OR_NUMBER = Pattern.compile("[\\p{L}\\p{N}]");
    private static final Pattern TOKEN = Pattern.compile("[^ \\t\\n\\r\\f]+");

    private ReferenceCount() {}

    public static Map<String, Long> words(String text) {
        return of(text, Tokenizer.WORDS, false, 50);
    }

    /** In the order of the output. Not for {@code chinese}. */
    public static Map<String, Long> of(String text, Tokenizer tokenizer, boolean lowercase, int maxLength) {
        UnaryOperator<String> cased = word -> lowercase ? word.toLowerCase(Locale.ROOT) : word;
        Stream<String> words = tokenizer == Tokenizer.WHITESPACE
                ? all(TOKEN, text).map(cased)
                : (tokenizer == Tokenizer.WORDS ? all(RUN, shown(text)) : all(TOKEN, shown(text)))
                        .map(run -> Normalizer.normalize(cased.apply(run), Normalizer.Form.NFC))
                        .flatMap(tokenizer == Tokenizer.WORDS ? ReferenceCount::cutThai : ReferenceCount::cutByIcu)
                        .map(word -> EDGES.matcher(word).replaceAll(""))
                        .filter(word -> !word.isEmpty() && word.codePointCount(0, word.length()) <= maxLength);
        Map<String, Long> counts = words.collect(Collectors.groupingBy(word -> word, Collectors.counting()));
        Map<String, Long> sorted = new LinkedHashMap<>();
        counts.keySet().stream()
                .map(Text::new)
                .sorted()
                .map(Object::toString)
                .forEach(word -> sorted.put(word, counts.get(word)));
        return sorted;
    }

    private static String shown(String text) {
        return INVISIBLE
                .matcher(STYLE.matcher(text).replaceAll(found -> found.group(1) == null ? "" : " "))
                .replaceAll("");
    }

    private static Stream<String> cutThai(String run) {
        return all(STRETCH, run).flatMap(stretch -> {
            if (stretch.charAt(0) < 0x0e01 || stretch.charAt(0) > 0x0e4e) {
                return Stream.of(stretch);
            }
            BreakIterator thai = BreakIterator.getWordInstance(Locale.forLanguageTag("th"));
            thai.setText(stretch);
            return pieces(stretch, thai::next);
        });
    }

    private static Stream<String> cutByIcu(String token) {
        com.ibm.icu.text.BreakIterator icu = com.ibm.icu.text.BreakIterator.getWordInstance(Locale.ROOT);
        icu.setText(token);
        return pieces(token, icu::next).filter(LETTER_OR_NUMBER.asPredicate());
    }

    private static Stream<String> pieces(String text, IntSupplier boundaries) {
        List<String> pieces = new ArrayList<>();
        for (int start = 0, end = boundaries.getAsInt(); end >= 0; start = end, end = boundaries.getAsInt()) {
            pieces.add(text.substring(start, end));
        }
        return pieces.stream();
    }

    private static Stream<String> all(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(MatchResult::group);
    }
}
