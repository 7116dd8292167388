package dev.bobbin.jobtype.wordcount;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.jobtype.Selections;
import dev.bobbin.jobtype.wordcount.counting.CountingOptions;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.names.Selection;
import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tenant.PathGrants;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The fields of a {@code wordcount} request. Absent ones take their defaults as the record is made. Those that
 * release 0.1.0 lacked stay null, so that a request is stored as it was then, and is still known as a repeat. */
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
        Boolean overwrite,
        @Nullable String day,
        @Nullable List<String> include,
        @Nullable List<String> exclude,
        @Nullable List<String> userWords) {
    static final int MAX_INPUT_PATHS = 10_000;
    static final int MAX_STOP_WORDS = 20_000;
    static final int MAX_USER_WORDS = 20_000;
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
        include = nullIfEmpty(include);
        exclude = nullIfEmpty(exclude);
        userWords = nullIfEmpty(userWords);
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
        requireNonNull(selection());
        // Not qualified here: that could make a request several times larger than the limit on requests.
        inputPaths.forEach(grants::admitInput);
        Location output =
                outputLayout == OutputLayout.EXACT ? grants.admitTree(outputPath) : grants.admitOutput(outputPath);
        if (outputLayout == OutputLayout.EXACT && output.names().isEmpty()) {
            throw JobException.invalid("With outputLayout exact, outputPath cannot be the root " + Texts.quote(output)
                    + ". Name a folder.");
        }
        if (outputLayout == OutputLayout.TABLE
                && !output.names().isEmpty()
                && output.name().startsWith("dt=")) {
            throw JobException.invalid(
                    "With outputLayout table, outputPath is the table's folder, and Bobbin adds the dt= folder."
                            + " Remove " + Texts.quote(output.name()) + " from it, and put the date in day.");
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
                overwrite,
                canonicalDay(),
                include,
                exclude,
                checkedUserWords());
    }

    Selection selection() {
        return Selections.of(asGlobs(include), asGlobs(exclude));
    }

    /** The folder that another job could be replacing too. On S3 a table's jobs all take turns, named day or not. */
    Optional<String> contestedFolder() {
        if (outputLayout == OutputLayout.TABLE
                && day != null
                && !Location.parse(outputPath).isS3()) {
            return Optional.of(OutputLayout.dayFolder(Location.parse(outputPath), LocalDate.parse(day))
                    .toString());
        }
        return outputLayout.reusesTargets() ? Optional.of(outputPath) : Optional.empty();
    }

    CountingOptions countingOptions() {
        return new CountingOptions(
                encoding.equals(AUTO) ? null : encoding,
                tokenizer,
                lowercase,
                WordLists.stopWords(stopWords),
                minCount,
                top,
                requireNonNullElse(maxWordLength, DEFAULT_WORD_LENGTH),
                requireNonNullElse(userWords, List.of()),
                asGlobs(include),
                asGlobs(exclude));
    }

    private @Nullable String canonicalDay() {
        if (day == null) {
            return null;
        }
        if (outputLayout != OutputLayout.TABLE && outputLayout != OutputLayout.DAILY) {
            throw JobException.invalid("day names a dt= folder. Set outputLayout to table or daily, or remove day.");
        }
        try {
            return LocalDate.parse(day.strip()).toString();
        } catch (DateTimeParseException e) {
            throw JobException.invalid("day is " + Texts.quote(day) + ". Write a date such as 2027-05-20.");
        }
    }

    private @Nullable List<String> checkedUserWords() {
        if (userWords == null) {
            return null;
        }
        if (tokenizer != Tokenizer.CHINESE) {
            throw JobException.invalid(
                    "userWords is for the chinese tokenizer. Set tokenizer to chinese, or remove it.");
        }
        checkList("userWords", userWords, MAX_USER_WORDS);
        return WordLists.userWords(userWords);
    }

    /** Messages name a member as {@code a.zip!/b}, and people paste that. */
    private static List<String> asGlobs(@Nullable List<String> sent) {
        return requireNonNullElse(sent, List.<String>of()).stream()
                .map(glob -> glob == null ? "" : glob.replaceAll("(\\.\\w+)!/", "$1/"))
                .toList();
    }

    private static @Nullable List<String> nullIfEmpty(@Nullable List<String> values) {
        return values == null || values.isEmpty() ? null : values;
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
