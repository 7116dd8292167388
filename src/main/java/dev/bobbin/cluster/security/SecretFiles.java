package dev.bobbin.cluster.security;

import com.google.common.collect.Streams;
import dev.bobbin.cluster.Hadoop;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** Every file with a secret that the settings name, so that jobs can be kept from them. */
@Singleton
public final class SecretFiles {
    /** A name from the environment may have dots for its dashes. */
    private static final Pattern SETTING =
            Pattern.compile("bobbin\\..*\\.((password|passphrase|token|secret|url)[-.]file|private[-.]key)");

    private final Config config;

    public SecretFiles(Config config) {
        this.config = config;
    }

    public List<String> all(Hadoop hadoop) {
        return Stream.concat(
                        Streams.stream(config.getPropertyNames())
                                .filter(SETTING.asMatchPredicate())
                                .flatMap(name -> config.getOptionalValue(name, String.class).stream()),
                        S3Credentials.files(hadoop.conf()).stream())
                .toList();
    }
}
