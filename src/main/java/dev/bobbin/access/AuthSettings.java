package dev.bobbin.access;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Who may call the service over HTTP. OIDC is set with {@code quarkus.oidc.*}. */
@ConfigMapping(prefix = "bobbin.auth")
public interface AuthSettings {
    /** Static bearer tokens, by their holder's name. */
    Map<String, Token> tokens();

    /** Lets the service listen beyond loopback, or answer to other host names, with no authentication. */
    @WithDefault("false")
    boolean allowUnauthenticated();

    /** One holder's token. */
    interface Token {
        Optional<String> token();

        /** In place of the token. It is read anew while the service runs. */
        Optional<String> tokenFile();

        List<String> roles();
    }
}
