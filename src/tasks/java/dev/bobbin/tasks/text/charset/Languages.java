package dev.bobbin.tasks.text.charset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The models in {@code languages.txt}, loaded when a charset is first in doubt. */
final class Languages {
    private static final Map<String, Language> BY_NAME = load();

    private Languages() {}

    static Collection<Language> all() {
        return BY_NAME.values();
    }

    static List<Language> named(String names) {
        return Stream.of(names.split(" "))
                .map(name -> requireNonNull(BY_NAME.get(name), name))
                .collect(Collectors.toList());
    }

    /** The cost of Unicode text in the language that suits it best. */
    static int costInAny(String text) {
        return leastCost(text, all(), true);
    }

    static int leastCost(String text, Collection<Language> languages, boolean unicode) {
        Reading reading = new Reading(text);
        int least = Integer.MAX_VALUE;
        for (Language language : languages) {
            least = Math.min(least, language.cost(reading, unicode));
        }
        return least;
    }

    private static Map<String, Language> load() {
        Map<String, Language> languages = new LinkedHashMap<>();
        try (BufferedReader lines = new BufferedReader(
                new InputStreamReader(requireNonNull(Languages.class.getResourceAsStream("languages.txt")), UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (!line.startsWith("#")) {
                    String[] fields = line.split("\t", -1);
                    learn(
                            languages.computeIfAbsent(fields[0], name -> new Language()),
                            Integer.parseInt(fields[1]),
                            fields[2],
                            fields[3]);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return languages;
    }

    private static void learn(Language language, int cost, String singles, String pairs) {
        for (int at = 0; at < singles.length(); at++) {
            language.learn('\0', singles.charAt(at), cost);
        }
        for (int at = 0; at < pairs.length(); at += 2) {
            language.learn(pairs.charAt(at), pairs.charAt(at + 1), cost);
        }
    }
}
