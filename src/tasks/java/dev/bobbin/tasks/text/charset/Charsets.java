package dev.bobbin.tasks.text.charset;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Facts about charsets that decide how a file can be read. */
public final class Charsets {
    static final Charset UTF_32BE = Charset.forName("UTF-32BE");
    static final Charset UTF_32LE = Charset.forName("UTF-32LE");

    /** A byte-order mark of UTF-32LE starts with that of UTF-16LE, so it comes first. */
    static final List<Charset> WIDE = Collections.unmodifiableList(
            Arrays.asList(UTF_32LE, UTF_32BE, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE));

    static final Charset GB18030 = Charset.forName("GB18030");

    private static final Map<Charset, Boolean> ASCII_BASED = new ConcurrentHashMap<>();

    private Charsets() {}

    /** Whether ASCII bytes, escapes and shifts included, stand for themselves, so that any line decodes alone. */
    static boolean isAsciiBased(Charset charset) {
        return ASCII_BASED.computeIfAbsent(charset, unknown -> {
            String probe = "\n\r az\u001b$B\u001b$)C\u000eaz\u000f";
            return new String(probe.getBytes(StandardCharsets.US_ASCII), unknown).equals(probe);
        });
    }

    /** 2 for any form of UTF-16, 4 for UTF-32, else 1. */
    static int unitBytes(Charset charset) {
        return charset.name().contains("UTF-16") ? 2 : charset.name().contains("UTF-32") ? 4 : 1;
    }

    /** Each character of {@code signature} stands for one byte. */
    public static boolean hasAt(byte[] bytes, int offset, String signature) {
        return bytes.length >= offset + signature.length()
                && new String(bytes, offset, signature.length(), StandardCharsets.ISO_8859_1).equals(signature);
    }
}
