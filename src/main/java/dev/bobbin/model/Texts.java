package dev.bobbin.model;

import org.jspecify.annotations.Nullable;

/** Bounds text on its way into a message or a Kafka record. */
public final class Texts {
    private static final int MAX_QUOTED = 300;

    private Texts() {}

    public static String quote(Object text) {
        return "'" + cap(text.toString(), MAX_QUOTED) + "'";
    }

    public static String firstLine(@Nullable String text) {
        return String.valueOf(text).lines().findFirst().orElse("");
    }

    public static String cap(String text, int maxLength) {
        if (text.length() <= maxLength) {
            return text;
        }
        int end = maxLength - 1;
        return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end) + "…";
    }
}
