package dev.bobbin.tasks.wordcount;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.text.charset.Utf8;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.PriorityQueue;

/** Keeps the most frequent words. Of equally frequent ones, those that sort first win. */
public final class TopWords {
    public static final Comparator<Map.Entry<String, Long>> RANKING = Map.Entry.<String, Long>comparingByValue()
            .reversed()
            .thenComparing(word -> new org.apache.hadoop.io.Text(word.getKey()));

    /** These words travel in the job's result, which has to stay small. */
    private static final int LONGEST_SHOWN_BYTES = 400;

    private final int limit;
    private final PriorityQueue<Map.Entry<String, Long>> kept = new PriorityQueue<>(RANKING.reversed());

    TopWords(int limit) {
        this.limit = limit;
    }

    /** Words must arrive sorted. */
    void offer(WordCursor word) {
        if (kept.size() == limit) {
            if (limit == 0 || word.count <= kept.element().getValue()) {
                return;
            }
            kept.remove();
        }
        int shown = Math.min(word.length, LONGEST_SHOWN_BYTES);
        while (shown < word.length && Utf8.isContinuation(word.bytes[word.start + shown])) {
            shown--;
        }
        String text = new String(word.bytes, word.start, shown, UTF_8);
        kept.add(new SimpleImmutableEntry<>(shown < word.length ? text + "…" : text, word.count));
    }

    Collection<Map.Entry<String, Long>> words() {
        return kept;
    }
}
