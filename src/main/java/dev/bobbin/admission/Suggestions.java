package dev.bobbin.admission;

import dev.bobbin.model.Texts;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that somebody most likely meant. */
public final class Suggestions {
    private static final int MAX_COMPARED = 100;

    private Suggestions() {}

    public static String nearest(String typed, Collection<String> known) {
        String start = Texts.cap(typed, MAX_COMPARED).toLowerCase(Locale.ROOT);
        return known.stream()
                .min(Comparator.comparingInt((String name) -> distance(start, name.toLowerCase(Locale.ROOT)))
                        .thenComparing(name -> name))
                .orElseThrow();
    }

    /** Half a name, such as "input" for "inputPaths", is closer than its edit distance says. */
    private static int distance(String typed, String name) {
        int edits = LevenshteinDistance.getDefaultInstance().apply(typed, name);
        return typed.length() > 2 && name.contains(typed) ? Math.min(edits, 2) : edits;
    }
}
