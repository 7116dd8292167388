package dev.bobbin.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.security.identity.IdentityProviderManager;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.runtime.QuarkusPrincipal;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import io.quarkus.vertx.http.runtime.security.ChallengeData;
import io.quarkus.vertx.http.runtime.security.HttpAuthenticationMechanism;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Knows the bearer tokens in the settings, and leaves any other to OIDC. */
@Singleton
final class StaticTokens implements HttpAuthenticationMechanism {
    private static final String AUTHORIZATION = "Authorization";
    private static final String BASIC = "Basic ";

    private final Map<String, SecurityIdentity> holders = new HashMap<>();
    private final Tokens tokens;
    private final boolean oidc;

    StaticTokens(AuthSettings settings, Authentication authentication, Tokens tokens) {
        this.tokens = tokens;
        oidc = authentication.usesOidc();
        settings.tokens()
                .forEach((name, holder) -> holders.put(
                        name,
                        QuarkusSecurityIdentity.builder()
                                .setPrincipal(new QuarkusPrincipal(name))
                                .addRoles(holder.roles().stream()
                                        .map(String::strip)
                                        .collect(Collectors.toSet()))
                                .build()));
    }

    @Override
    public Uni<SecurityIdentity> authenticate(RoutingContext context, IdentityProviderManager providers) {
        return Uni.createFrom()
                .optional(Optional.ofNullable(context.request().getHeader(AUTHORIZATION))
                        .map(header -> context.normalizedPath().startsWith("/livy/") ? asBearer(header) : header)
                        .flatMap(tokens::holderOf)
                        .map(holders::get));
    }

    /** Livy's clients have a field for a password, and not all have one for a header. The user's name counts for nothing. */
    private static String asBearer(String header) {
        if (!header.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            return header;
        }
        try {
            String login = new String(
                    Base64.getDecoder().decode(header.substring(BASIC.length()).strip()), UTF_8);
            return "Bearer " + login.substring(login.indexOf(':') + 1);
        } catch (IllegalArgumentException notBase64) {
            return header;
        }
    }

    @Override
    public Uni<ChallengeData> getChallenge(RoutingContext context) {
        return oidc
                ? Uni.createFrom().nullItem()
                : Uni.createFrom().item(new ChallengeData(401, "WWW-Authenticate", "Bearer"));
    }

    /** Ahead of OIDC, which would refuse these tokens. */
    @Override
    public int getPriority() {
        return 2 * DEFAULT_PRIORITY;
    }
}
