package dev.bobbin.bench.charsets;

import com.google.common.base.Splitter;
import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.wordcount.DirectCount;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Measures charset detection on a folder that holds one folder for each charset, named after it. A file is right when
 * its words, cut at whitespace, are exactly those that its own charset gives.
 */
public final class DetectionAccuracy {
    private DetectionAccuracy() {}

    public static void main(String[] args) throws IOException {
        for (String folder : args) {
            try (Stream<Path> walk = Files.walk(Path.of(folder))) {
                List<Path> files = walk.filter(file -> Files.isRegularFile(file) && Charset.isSupported(label(file)))
                        .sorted()
                        .toList();
                int right = 0;
                for (Path file : files) {
                    right += isRight(file) ? 1 : 0;
                }
                System.out.printf(
                        "%s: %d of %d right (%.2f%%)%n", folder, right, files.size(), 100.0 * right / files.size());
            }
        }
    }

    private static String label(Path file) {
        return file.getParent().getFileName().toString().replace("-BOM", "");
    }

    private static boolean isRight(Path file) throws IOException {
        String text = new String(Files.readAllBytes(file), Charset.forName(label(file)));
        try {
            DirectCount.Result result =
                    new DirectCount(file).tokenizer(Tokenizer.WHITESPACE).run();
            List<String> expected = words(text.replaceFirst("^\uFEFF", ""));
            List<String> found = words(result.counts().entrySet().stream()
                    .map(word -> (word.getKey() + " ").repeat(word.getValue().intValue()))
                    .collect(Collectors.joining()));
            if (found.equals(expected)) {
                return true;
            }
            System.out.printf("%s: read as %s: %s%n", file, result.report().charset(), difference(expected, found));
        } catch (TaskException e) {
            System.out.println(e.getMessage());
        }
        return false;
    }

    private static List<String> words(String text) {
        return Splitter.onPattern("[\\s\uFFFD]")
                .omitEmptyStrings()
                .splitToStream(text)
                .sorted()
                .toList();
    }

    private static String difference(List<String> expected, List<String> found) {
        Function<Stream<String>, String> few = words -> words.limit(3)
                .map(word -> word.substring(0, Math.min(word.length(), 20)))
                .collect(Collectors.joining(" "));
        return few.apply(expected.stream().filter(Predicate.not(Set.copyOf(found)::contains))) + " became "
                + few.apply(found.stream().filter(Predicate.not(Set.copyOf(expected)::contains)));
    }
}
