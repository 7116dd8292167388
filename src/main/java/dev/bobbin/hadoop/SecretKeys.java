package dev.bobbin.hadoop;

import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.ConfigRedactor;
import org.apache.hadoop.conf.Configuration;

/** Tells which Hadoop settings must stay out of {@code job.xml}. */
final class SecretKeys implements Predicate<String> {
    /** Hadoop's own list leaves these out. */
    private static final Pattern KEY_PAIRS = Pattern.compile("(?i)(access\\.?key(\\.?id)?|secret\\.?key)$");

    private final ConfigRedactor redactor;

    SecretKeys(Configuration conf) {
        this.redactor = new ConfigRedactor(conf);
    }

    @Override
    public boolean test(String key) {
        return !redactor.redact(key, "").isEmpty() || KEY_PAIRS.matcher(key).find();
    }
}
