package dev.bobbin.access;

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
    private static final String AUTHORIZATION = "Authorization";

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
                        .flatMap(tokens::holderOf)
                        .map(holders::get));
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
