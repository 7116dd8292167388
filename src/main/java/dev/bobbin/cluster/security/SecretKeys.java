package dev.bobbin.cluster.security;

import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.ConfigRedactor;
import org.apache.hadoop.conf.Configuration;

/** Tells which Hadoop settings must stay out of {@code job.xml}. */
public final class SecretKeys implements Predicate<String> {
    /** Hadoop's own list leaves some of these out, and a cluster can shorten it. */
    private static final Pattern MORE = Pattern.compile(
            "(?i)(access\\.?key(\\.?id)?|secret(\\.?key)?|(encryption|private)\\.key|session\\.token|password)$|\\.sas\\.(?!token\\.provider)|\\.account\\.key\\.");

    private final ConfigRedactor redactor;

    public SecretKeys(Configuration conf) {
        this.redactor = new ConfigRedactor(conf);
    }

    @Override
    public boolean test(String key) {
        return !redactor.redact(key, "").isEmpty() || MORE.matcher(key).find();
    }
}
