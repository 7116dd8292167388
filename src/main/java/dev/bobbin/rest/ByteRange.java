package dev.bobbin.rest;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The part of a file that a {@code Range} header asks for. One of no length lies outside the file. */
record ByteRange(long start, long length) {
    private static final Pattern ONE_RANGE =
            Pattern.compile("(?i)bytes=\\s*(?:(\\d{1,18})-(\\d{1,18})?|-(\\d{1,18}))\\s*");

    /** Empty for the whole file, which HTTP allows as the answer to several ranges or a malformed one. */
    static Optional<ByteRange> of(@Nullable String header, long size) {
        Matcher range = ONE_RANGE.matcher(requireNonNullElse(header, ""));
        if (!range.matches()) {
            return Optional.empty();
        }
        if (range.group(3) != null) {
            long length = Math.min(Long.parseLong(range.group(3)), size);
            return Optional.of(new ByteRange(size - length, length));
        }
        long first = Long.parseLong(range.group(1));
        long last = range.group(2) == null ? Long.MAX_VALUE : Long.parseLong(range.group(2));
        return last < first
                ? Optional.empty()
                : Optional.of(new ByteRange(first, Math.max(0, Math.min(last, size - 1) - first + 1)));
    }

    String asContentRange(long size) {
        return "bytes " + (length == 0 ? "*" : start + "-" + (start + length - 1)) + "/" + size;
    }
}
