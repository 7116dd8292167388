package dev.bobbin.cluster.security;

import com.google.common.collect.Streams;
import dev.bobbin.cluster.Hadoop;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** Every file with a secret that the settings name, and Spark's own, so that jobs can be kept from them. */
@Singleton
public final class SecretFiles {
    /** A name from the environment may have dots for its dashes. */
    private static final Pattern SETTING = Pattern.compile(
            "bobbin\\..*\\.((password|passphrase|token|secret|url)[-.]file|private[-.]key|(?<=\\.spark\\.)conf[-.]dir)");

    private final Config config;

    public SecretFiles(Config config) {
        this.config = config;
    }

    public List<String> all(Hadoop hadoop) {
        return Streams.concat(
                        config.getOptionalValue("bobbin.spark.home", String.class).stream()
                                .flatMap(home ->
                                        Stream.of("/conf", "/jars", "/python").map(part -> home.strip() + part)),
                        Streams.stream(config.getPropertyNames())
                                .filter(SETTING.asMatchPredicate())
                                .flatMap(name -> config.getOptionalValue(name, String.class).stream()),
                        S3Credentials.files(hadoop.conf()).stream())
                .toList();
    }
}
