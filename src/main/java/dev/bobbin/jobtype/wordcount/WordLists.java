package dev.bobbin.jobtype.wordcount;

import com.google.common.base.CharMatcher;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.words.WordCharacters;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A request's stop words and own words, which are often the lines of a file, with its line ends and byte-order mark. */
final class WordLists {
    private static final int MAX_USER_WORD_LENGTH = 50;
    private static final CharMatcher BOM = CharMatcher.is('\uFEFF');
    /** What every tokenizer cuts at. */
    private static final CharMatcher SPACE = CharMatcher.anyOf(" \t\n\r\f");

    private WordLists() {}

    static List<String> stopWords(List<String> sent) {
        return trimmed(sent, SPACE);
    }

    /** Only a warning, because the usual lists have entries such as {@code don't}, which suit some tokenizers. */
    static Optional<String> warningOf(List<String> stopWords, Tokenizer tokenizer) {
        List<String> useless = stopWords.stream()
                .filter(word -> switch (tokenizer) {
                    case WHITESPACE -> SPACE.matchesAnyOf(word);
                    case UNICODE -> SPACE.matchesAnyOf(word) || word.matches(".*\\p{L},.*");
                    case WORDS, CHINESE -> !isOneRun(word);
                })
                .toList();
        return useless.isEmpty()
                ? Optional.empty()
                : Optional.of("These stop words match nothing, because the tokenizer cuts them apart: " + named(useless)
                        + ". Give each part as an entry of its own.");
    }

    static List<String> userWords(List<String> sent) {
        List<String> words = trimmed(sent, CharMatcher.whitespace());
        List<String> impossible = words.stream()
                .filter(word -> word.codePoints().count() > MAX_USER_WORD_LENGTH || !isOneRun(word))
                .toList();
        if (!impossible.isEmpty()) {
            throw JobException.invalid(
                    named(impossible) + " in userWords cannot be a word. Give each word on its own, as up to "
                            + MAX_USER_WORD_LENGTH + " letters, ideographs and digits, without spaces or signs.");
        }
        return words;
    }

    private static List<String> trimmed(List<String> words, CharMatcher space) {
        return words.stream()
                .map(space.or(BOM)::trimFrom)
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static boolean isOneRun(String word) {
        return word.codePoints().allMatch(letter -> (WordCharacters.traits(letter) & WordCharacters.IN_WORD) != 0);
    }

    private static String named(List<String> words) {
        return words.stream().limit(10).map(word -> Texts.quote(word)).collect(Collectors.joining(", "))
                + (words.size() > 10 ? " and " + (words.size() - 10) + " more" : "");
    }
}
