package dev.bobbin.tasks.attempt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Base64;
import org.apache.hadoop.conf.Configuration;

/** Carries users' text through a Hadoop configuration, which would expand ${...} in it and split it at commas. */
public final class ConfText {
    private ConfText() {}

    public static void set(Configuration conf, String key, String text) {
        conf.set(key, Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
    }

    public static String get(Configuration conf, String key) {
        String encoded = requireNonNull(conf.getRaw(key), key);
        return new String(Base64.getDecoder().decode(encoded), UTF_8);
    }
}
