package dev.bobbin.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.files.WordSearch.Word;
import dev.bobbin.model.JobId;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordSearchTest {
    private final Random random = new Random(20);

    @Test
    void theCallsOfASearchAddUpToThatOfTheWholeResult() throws IOException {
        for (int round = 0; round < 200; round++) {
            List<List<Word>> parts = Stream.generate(() -> Stream.generate(() -> new Word(text(4), random.nextInt(50)))
                            .limit(random.nextInt(4) * 15L)
                            .toList())
                    .limit(1 + random.nextInt(4))
                    .toList();
            String sought = text(1);
            List<Word> expected = parts.stream()
                    .flatMap(List::stream)
                    .filter(word -> word.word().toUpperCase(Locale.ROOT).contains(sought.toUpperCase(Locale.ROOT)))
                    .toList();

            List<Word> found = new ArrayList<>();
            long matches = 0;
            String cursor = null;
            do {
                WordSearch.Matches call =
                        search(new WordSearch(sought, null, "5", cursor), parts, 1 + random.nextInt(600));
                found.addAll(call.words());
                matches += call.matches();
                cursor = call.nextCursor();
            } while (cursor != null);

            assertThat(matches).isEqualTo(expected.size());
            assertThat(topFive(found)).isEqualTo(topFive(expected));
        }
    }

    @ParameterizedTest
    @CsvSource({"contains, Café cafés décafé", "prefix, Café cafés", "exact, Café"})
    void aWordMatchesInAnyCaseAndComposition(String match, String expected) throws IOException {
        List<Word> words =
                List.of(new Word("Café", 9), new Word("cafe", 8), new Word("cafés", 7), new Word("décafé", 6));

        assertThat(search(new WordSearch(" CAFE\u0301 ", match, null, null), List.of(words), 1_000)
                        .words())
                .extracting(Word::word)
                .containsExactly(expected.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource({"regex, 1, 0-0, match", "exact, 1001, 0-0, limit", "exact, -1, 0-0, limit", "exact, 1, x, cursor"})
    void aBadParameterIsNamed(String match, String limit, String cursor, String named) {
        assertThatThrownBy(() -> new WordSearch("a", match, limit, cursor)).hasMessageStartingWith("'" + named + "'");
    }

    private static WordSearch.Matches search(WordSearch search, List<List<Word>> parts, long budget)
            throws IOException {
        List<byte[]> files = parts.stream()
                .map(part -> part.stream()
                        .map(word -> word.word() + "\t" + word.count() + "\n")
                        .collect(Collectors.joining())
                        .getBytes(UTF_8))
                .toList();
        return search.in(
                new JobId("job"),
                files.stream().map(file -> (long) file.length).toList(),
                (part, offset) -> new ByteArrayInputStream(files.get(part), (int) offset, files.get(part).length),
                budget);
    }

    private static List<Word> topFive(List<Word> words) {
        return words.stream()
                .sorted(Comparator.comparingLong(Word::count).reversed().thenComparing(Word::word))
                .limit(5)
                .toList();
    }

    private String text(int length) {
        return random.ints(length, 0, 6)
                .mapToObj(List.of("a", "A", "b", "数", "7", "😀")::get)
                .collect(Collectors.joining());
    }
}
