package dev.bobbin.ledger.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import dev.bobbin.model.JobException;
import dev.bobbin.model.request.Naming;
import dev.bobbin.model.state.JobState;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Words that must each be a part of a job's id, of its name or of one of its labels, in any letter case. */
public final class JobSearch {
    private static final int MAX_WORDS = 10;
    private static final int MAX_INDEXED_BYTES = 160;
    private static final byte[] NO_TEXT = {};

    private final List<String> words;
    private final List<byte[]> encodedWords;

    public JobSearch(String typed) {
        words = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(folded(typed));
        if (words.size() > MAX_WORDS) {
            throw JobException.invalid("'search' may have at most " + MAX_WORDS + " words. Use fewer.");
        }
        encodedWords = words.stream().map(word -> word.getBytes(UTF_8)).toList();
    }

    /** What the index keeps of a name and labels. It is null if they are long, and a search then reads the job. */
    static byte @Nullable [] indexed(Naming naming) {
        byte[] text = naming.equals(Naming.NONE) ? NO_TEXT : textOf(naming).getBytes(UTF_8);
        return text.length > MAX_INDEXED_BYTES ? null : text;
    }

    boolean mayMatch(IndexEntry job) {
        byte[] text = job.searchText;
        for (int i = 0; text != null && i < words.size(); i++) {
            if (Bytes.indexOf(text, encodedWords.get(i)) < 0 && !folded(job.id).contains(words.get(i))) {
                return false;
            }
        }
        return true;
    }

    boolean confirms(JobState job) {
        return words.isEmpty()
                || words.stream()
                        .allMatch((folded(job.id().value()) + " "
                                + textOf(job.submission().naming()))::contains);
    }

    private static String textOf(Naming naming) {
        StringBuilder text = new StringBuilder(requireNonNullElse(naming.name(), ""));
        naming.labels()
                .forEach(
                        (key, value) -> text.append(' ').append(key).append('=').append(value));
        return folded(text.toString());
    }

    private static String folded(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
