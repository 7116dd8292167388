package dev.bobbin.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.primitives.Longs;
import dev.bobbin.jobtype.OutputFile;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.JobState;
import java.io.IOException;
import java.io.InputStream;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;
import org.jspecify.annotations.Nullable;

/** One call's search of a word count's result. It reads a bounded stretch of the parts, and keeps the most frequent matches. */
public final class WordSearch {
    public static final long BYTES_FOR_A_CALL = 128 << 20;

    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1_000;
    private static final int MAX_SHOWN_LENGTH = 1_000;
    /** Only the whitespace tokenizer can make a longer one. */
    private static final int MAX_LINE_BYTES = 64 << 10;

    private static final Pattern PART = Pattern.compile("part-r-\\d+");
    private static final Pattern CURSOR = Pattern.compile("(\\d{1,9})-(\\d{1,18})");
    private static final Comparator<Word> RANK =
            Comparator.comparingLong(Word::count).reversed().thenComparing(Word::word);

    /** A line of the result. */
    public record Word(String word, long count) {}

    /**
     * What one stretch holds.
     *
     * @param words the most frequent first
     * @param matches how many words match, be they shown or not
     */
    public record Matches(
            JobId jobId,
            List<Word> words,
            long matches,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            String nextCursor) {}

    /** Opens a part at an offset. */
    interface Parts {
        InputStream open(int part, long offset) throws IOException;
    }

    private final Predicate<String> wanted;
    private final int limit;
    private final int firstPart;
    private final long firstOffset;
    private final PriorityQueue<Word> best = new PriorityQueue<>(RANK.reversed());
    private long matches;

    /** Takes the query's parameters as they were sent. */
    public WordSearch(@Nullable String text, @Nullable String match, @Nullable String limit, @Nullable String cursor) {
        String sought = folded(requireNonNullElse(text, "").strip());
        this.wanted = switch (requireNonNullElse(match, "contains")) {
            case "contains" -> word -> folded(word).contains(sought);
            case "prefix" -> word -> folded(word).startsWith(sought);
            case "exact" -> word -> folded(word).equals(sought);
            default -> throw JobException.invalid("'match' must be contains, prefix or exact.");
        };
        this.limit = limit == null ? DEFAULT_LIMIT : limit.matches("\\d{1,4}") ? Integer.parseInt(limit) : 0;
        if (this.limit < 1 || this.limit > MAX_LIMIT) {
            throw JobException.invalid("'limit' must be from 1 to " + MAX_LIMIT + ".");
        }
        Matcher place = CURSOR.matcher(requireNonNullElse(cursor, "0-0"));
        if (!place.matches()) {
            throw JobException.invalid("'cursor' must be the nextCursor of an earlier answer.");
        }
        this.firstPart = Integer.parseInt(place.group(1));
        this.firstOffset = Long.parseLong(place.group(2));
    }

    public Matches in(JobState job, JobOutputs outputs) throws IOException {
        if (!"wordcount".equals(job.submission().type())) {
            throw JobException.invalid("Only a word count's result has words to search.");
        }
        List<OutputFile> parts = new ArrayList<>();
        outputs.visit(job, parts::add);
        parts.removeIf(file -> !PART.matcher(file.name()).matches());
        parts.sort(Comparator.comparing(OutputFile::name));
        return in(
                job.id(),
                parts.stream().map(OutputFile::size).toList(),
                (part, offset) -> outputs.open(job, outputs.check(job, parts.get(part)), offset),
                BYTES_FOR_A_CALL);
    }

    Matches in(JobId job, List<Long> sizes, Parts parts, long budget) throws IOException {
        String next = null;
        for (int part = firstPart; part < sizes.size() && next == null; part++) {
            long offset = part == firstPart ? firstOffset : 0;
            if (offset < sizes.get(part) && budget > 0) {
                long read = scan(parts.open(part, offset), budget);
                offset += read;
                budget -= read;
            }
            if (offset < sizes.get(part) && budget <= 0) {
                next = part + "-" + offset;
            }
        }
        return new Matches(job, best.stream().sorted(RANK).toList(), matches, next);
    }

    /** Reads whole lines until the budget is used up, and returns their bytes. */
    private long scan(InputStream part, long budget) throws IOException {
        long read = 0;
        try (LineReader lines = new LineReader(part)) {
            Text line = new Text();
            for (int length = 1; length > 0 && read < budget; read += length) {
                length = lines.readLine(line, MAX_LINE_BYTES);
                consider(new String(line.getBytes(), 0, line.getLength(), UTF_8));
            }
        }
        return read;
    }

    private void consider(String line) {
        int tab = line.lastIndexOf('\t');
        if (tab < 0 || !wanted.test(line.substring(0, tab))) {
            return;
        }
        Long count = Longs.tryParse(line.substring(tab + 1));
        if (count != null) {
            matches++;
            Word word = new Word(Texts.cap(line.substring(0, tab), MAX_SHOWN_LENGTH), count);
            if (best.size() < limit || RANK.compare(word, best.element()) < 0) {
                best.add(word);
            }
            if (best.size() > limit) {
                best.remove();
            }
        }
    }

    private static String folded(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }
}
