package dev.bobbin.jobtype.wordcount;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.jobtype.wordcount.counting.CountingOptions;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tenant.PathGrants;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fields of a {@code wordcount} request. Absent ones take their defaults as the record is made. */
public record WordCountSpec(
        List<String> inputPaths,
        @Nullable JobId inputFrom,
        String outputPath,
        String encoding,
        Tokenizer tokenizer,
        Boolean lowercase,
        List<String> stopWords,
        Long minCount,
        Integer top,
        @Nullable Integer maxWordLength,
        OutputLayout outputLayout,
        Boolean overwrite) {
    static final int MAX_INPUT_PATHS = 10_000;
    static final int MAX_STOP_WORDS = 20_000;
    static final int MAX_TOP = 1_000;
    static final int MAX_WORD_LENGTH = 10_000;

    private static final String AUTO = "auto";
    private static final int DEFAULT_WORD_LENGTH = 50;

    public WordCountSpec {
        inputPaths = requireNonNullElse(inputPaths, List.of());
        outputPath = requireNonNullElse(outputPath, "");
        encoding = requireNonNullElse(encoding, AUTO);
        tokenizer = requireNonNullElse(tokenizer, Tokenizer.WORDS);
        lowercase = requireNonNullElse(lowercase, false);
        stopWords = requireNonNullElse(stopWords, List.of());
        minCount = requireNonNullElse(minCount, 1L);
        top = requireNonNullElse(top, 20);
        outputLayout = requireNonNullElse(outputLayout, OutputLayout.TIMESTAMPED);
        overwrite = requireNonNullElse(overwrite, false);
    }

    /** Checks every field, and returns the spec with its paths qualified and its charset's name canonical. */
    WordCountSpec admitted(PathGrants grants) {
        if (inputPaths.isEmpty() == (inputFrom == null)) {
            throw JobException.invalid("Give either inputPaths, a list of files, folders or globs, or inputFrom,"
                    + " the id of an ftp-ingest job.");
        }
        if (outputPath.isBlank()) {
            throw JobException.invalid("outputPath is missing. Name the folder for the result.");
        }
        checkList("inputPaths", inputPaths, MAX_INPUT_PATHS);
        checkList("stopWords", stopWords, MAX_STOP_WORDS);
        checkRange("minCount", minCount, 0, Long.MAX_VALUE);
        checkRange("top", top, 0, MAX_TOP);
        if (maxWordLength != null) {
            checkRange("maxWordLength", maxWordLength, 1, MAX_WORD_LENGTH);
            if (tokenizer == Tokenizer.WHITESPACE) {
                throw JobException.invalid(
                        "The whitespace tokenizer has no length limit. Remove maxWordLength, or use another tokenizer.");
            }
        }
        // Not qualified here: that could make a request several times larger than the limit on requests.
        inputPaths.forEach(grants::admit);
        Location output =
                outputLayout == OutputLayout.EXACT ? grants.admitTree(outputPath) : grants.admitOutput(outputPath);
        if (outputLayout == OutputLayout.EXACT && output.names().isEmpty()) {
            throw JobException.invalid("With outputLayout exact, outputPath cannot be the root " + Texts.quote(output)
                    + ". Name a folder.");
        }
        return new WordCountSpec(
                inputPaths,
                inputFrom,
                output.toString(),
                canonicalEncoding(),
                tokenizer,
                lowercase,
                stopWords,
                minCount,
                top,
                // So that spelling out the default makes no other request.
                Objects.equals(maxWordLength, DEFAULT_WORD_LENGTH) ? null : maxWordLength,
                outputLayout,
                overwrite);
    }

    CountingOptions countingOptions() {
        return new CountingOptions(
                encoding.equals(AUTO) ? null : encoding,
                tokenizer,
                lowercase,
                stopWords,
                minCount,
                top,
                requireNonNullElse(maxWordLength, DEFAULT_WORD_LENGTH));
    }

    private String canonicalEncoding() {
        String name = encoding.strip();
        try {
            return name.equalsIgnoreCase(AUTO) ? AUTO : Charset.forName(name).name();
        } catch (IllegalArgumentException unknown) {
            throw JobException.invalid("The encoding " + Texts.quote(encoding)
                    + " is not known. Use auto, or a charset such as UTF-8, GB18030, Big5, Shift_JIS or windows-1252.");
        }
    }

    private static void checkList(String field, List<String> values, int limit) {
        if (values.size() > limit) {
            throw JobException.invalid(field + " has " + values.size() + " entries. The limit is " + limit + ".");
        }
        if (values.stream().anyMatch(Objects::isNull)) {
            throw JobException.invalid(field + " holds a null. Remove it.");
        }
    }

    private static void checkRange(String field, long value, long least, long most) {
        if (value < least || value > most) {
            String range = most == Long.MAX_VALUE ? least + " or more" : "from " + least + " to " + most;
            throw JobException.invalid(field + " is " + value + ". Use a number " + range + ".");
        }
    }
}
