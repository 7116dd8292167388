package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.RangeSet;
import com.google.common.primitives.Bytes;
import dev.bobbin.admission.EncodedText.Encoding;
import dev.bobbin.model.request.RawRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A request with {@code ***} over each password in its key, value and headers, and every other byte as it was sent.
 * Admission reads only this, so that no command, error or log can quote a password.
 */
record MaskedRequest(RawRequest raw, boolean valueHadPassword) {
    /** It travels among the request's own headers, so that the command's format needs no field for it. */
    private static final RawRequest.Header MARK = new RawRequest.Header("bobbin-masked", "true".getBytes(UTF_8));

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

    /** Empty if there is nothing to mask. Broken bytes do not say what they are, so each encoding is tried. */
    private static Optional<byte[]> masked(byte @Nullable [] sent, boolean cut) {
        if (sent == null) {
            return Optional.empty();
        }
        Optional<byte[]> masked = Optional.empty();
        for (Encoding encoding :
                Bytes.contains(sent, (byte) 0) ? List.of(Encoding.values()) : List.of(Encoding.BYTES)) {
            EncodedText text = new EncodedText(masked.orElse(sent), encoding);
            RangeSet<Integer> passwords = Passwords.in(text.decoded(), cut);
            if (!passwords.isEmpty()) {
                masked = Optional.of(text.replace(passwords, "***"));
            }
        }
        return masked;
    }
}
