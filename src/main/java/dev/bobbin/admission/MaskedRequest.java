package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.primitives.Bytes;
import dev.bobbin.admission.EncodedText.Encoding;
import dev.bobbin.model.Passwords;
import dev.bobbin.model.request.RawRequest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A request with {@code ***} over each password in its key, value and headers, and every other byte as it was sent.
 * Admission reads only this, so that no command, error or log can quote a password.
 */
record MaskedRequest(RawRequest raw, boolean valueHadPassword) {
    /** It travels among the request's own headers, so that the command's format needs no field for it. */
    private static final RawRequest.Header MARK = new RawRequest.Header("bobbin-masked", "true".getBytes(UTF_8));

    private static final Pattern BASE64_DATA = Pattern.compile('"' + Wrappers.BASE64_DATA + "\"\\s*+:\\s*+\"([^\"]++)");
    private static final Pattern NOT_BASE64 = Pattern.compile("[^\\w+/-]");

    static MaskedRequest of(RawRequest sent) {
        Optional<byte[]> key = masked(sent.key(), sent.truncated());
        Optional<byte[]> value = masked(sent.value(), sent.truncated());
        boolean changed = key.isPresent() || value.isPresent();
        List<RawRequest.Header> headers = new ArrayList<>();
        for (RawRequest.Header header : sent.headers()) {
            Optional<byte[]> name = masked(header.name().getBytes(UTF_8), false);
            Optional<byte[]> content = masked(header.value(), false);
            changed |= name.isPresent() || content.isPresent();
            headers.add(new RawRequest.Header(
                    name.map(bytes -> new String(bytes, UTF_8)).orElse(header.name()), content.orElse(header.value())));
        }
        if (!changed) {
            return new MaskedRequest(sent, false);
        }
        headers.removeIf(header -> header.name().equals(MARK.name()));
        headers.add(0, MARK);
        // A mask can be longer than what it hides.
        RawRequest fitted = RawRequest.capped(key.orElse(sent.key()), value.orElse(sent.value()), headers);
        return new MaskedRequest(
                new RawRequest(fitted.key(), fitted.value(), fitted.headers(), sent.truncated() || fitted.truncated()),
                value.isPresent());
    }

    static boolean holdsPassword(String text) {
        return masked(text.getBytes(UTF_8), false).isPresent();
    }

    /** Empty if there is nothing to mask. */
    private static Optional<byte[]> masked(byte @Nullable [] sent, boolean cut) {
        if (sent == null) {
            return Optional.empty();
        }
        return inEachEncoding(sent, text -> {
            String decoded = text.decoded();
            return decoded.contains(Wrappers.EVENT_MARK) || decoded.contains(Wrappers.BASE64_DATA)
                    ? maskedEvent(text, decoded, cut)
                    : maskedText(text, Passwords.in(decoded, cut));
        });
    }

    /** A CloudEvent can hide its data from the search, as Base64 or as JSON within a string. */
    private static Optional<byte[]> maskedEvent(EncodedText text, String decoded, boolean cut) {
        RangeSet<Integer> ranges = Passwords.in(decoded, cut);
        ranges.addAll(Passwords.in(decoded.replace(Passwords.INNER_QUOTE, '"'), cut));
        Map<Range<Integer>, String> encodedAgain = new HashMap<>();
        for (Matcher data = BASE64_DATA.matcher(decoded); data.find(); ) {
            Range<Integer> range = Range.closedOpen(data.start(1), data.end(1));
            inEachEncoding(fromBase64(data.group(1)), inner -> maskedText(inner, Passwords.in(inner.decoded(), cut)))
                    .ifPresent(bytes -> {
                        ranges.add(range);
                        encodedAgain.put(range, Base64.getEncoder().encodeToString(bytes));
                    });
        }
        return ranges.isEmpty()
                ? Optional.empty()
                : Optional.of(text.replace(ranges, range -> encodedAgain.getOrDefault(range, Passwords.MASK)));
    }

    /** As much as can be read, even if it is broken into lines or cut off. */
    private static byte[] fromBase64(String text) {
        String digits =
                NOT_BASE64.matcher(text).replaceAll("").replace('-', '+').replace('_', '/');
        return Base64.getDecoder().decode(digits.length() % 4 == 1 ? digits + "A" : digits);
    }

    private static Optional<byte[]> maskedText(EncodedText text, RangeSet<Integer> passwords) {
        return passwords.isEmpty() ? Optional.empty() : Optional.of(text.replace(passwords, range -> Passwords.MASK));
    }

    /** Broken bytes do not say what they are, so each encoding is tried. */
    private static Optional<byte[]> inEachEncoding(byte[] sent, Function<EncodedText, Optional<byte[]>> mask) {
        Optional<byte[]> masked = Optional.empty();
        for (Encoding encoding :
                Bytes.contains(sent, (byte) 0) ? List.of(Encoding.values()) : List.of(Encoding.BYTES)) {
            Optional<byte[]> further = mask.apply(new EncodedText(masked.orElse(sent), encoding));
            masked = further.isPresent() ? further : masked;
        }
        return masked;
    }
}
