package dev.bobbin.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.quarkus.security.identity.IdentityProviderManager;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.runtime.QuarkusPrincipal;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import io.quarkus.vertx.http.runtime.security.ChallengeData;
import io.quarkus.vertx.http.runtime.security.HttpAuthenticationMechanism;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Knows the bearer tokens in the settings, and leaves any other to OIDC. */
@Singleton
final class StaticTokens implements HttpAuthenticationMechanism {
    private static final String BEARER = "Bearer ";
    private static final String AUTHORIZATION = "Authorization";

    /** By hash, so that the time a lookup takes says nothing of a token. */
    private final Map<HashCode, SecurityIdentity> holders = new HashMap<>();

    private final boolean oidc;

    StaticTokens(AuthSettings settings, Authentication authentication) {
        oidc = authentication.usesOidc();
        settings.tokens()
                .forEach((name, holder) -> holders.put(
                        hash(holder.token()),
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
                        .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                        .map(header -> holders.get(hash(header.substring(BEARER.length())))));
    }

    @Override
    public Uni<ChallengeData> getChallenge(RoutingContext context) {
        return oidc
                ? Uni.createFrom().nullItem()
                : Uni.createFrom().item(new ChallengeData(401, "WWW-Authenticate", BEARER.strip()));
    }

    /** Ahead of OIDC, which would refuse these tokens. */
    @Override
    public int getPriority() {
        return 2 * DEFAULT_PRIORITY;
    }

    private static HashCode hash(String token) {
        return Hashing.sha256().hashString(token.strip(), UTF_8);
    }
}
