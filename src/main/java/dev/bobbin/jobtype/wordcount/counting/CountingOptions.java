package dev.bobbin.jobtype.wordcount.counting;

import dev.bobbin.tasks.protocol.Tokenizer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to read and count.
 *
 * @param encoding a charset's name, or null to detect each file's
 */
public record CountingOptions(
        @Nullable String encoding,
        Tokenizer tokenizer,
        boolean lowercase,
        List<String> stopWords,
        long minCount,
        int top,
        int maxWordLength,
        List<String> userWords,
        List<String> include,
        List<String> exclude) {}
