package dev.bobbin.access;

import dev.bobbin.tenant.TenantSettings;
import io.quarkus.oidc.IdTokenCredential;
import io.quarkus.oidc.OidcConfigurationMetadata;
import io.quarkus.oidc.OidcSession;
import io.quarkus.security.identity.SecurityIdentity;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.UriBuilder;
import java.net.URI;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a caller who it is, and ends a browser's OIDC session. */
@Singleton
public final class Sessions {
    /**
     * A caller, as it sees itself.
     *
     * @param name absent without authentication
     * @param tenants those that the caller may act for
     * @param usualTenant the one that it acts for unless it names another
     */
    public record Session(
            @Nullable String name,
            String role,
            List<String> tenants,
            @Nullable String usualTenant) {}

    /** The address at which a browser can end its session with the provider too. */
    public record SignOut(@Nullable URI providerUrl) {}

    private final Authentication authentication;
    private final SecurityIdentity identity;
    private final TenantSettings tenants;
    private final OidcSession session;
    private final OidcConfigurationMetadata provider;

    Sessions(
            Authentication authentication,
            SecurityIdentity identity,
            TenantSettings tenants,
            OidcSession session,
            OidcConfigurationMetadata provider) {
        this.authentication = authentication;
        this.identity = identity;
        this.tenants = tenants;
        this.session = session;
        this.provider = provider;
    }

    public Session describe(Caller caller) {
        boolean known = authentication.isOn();
        Role role = known
                ? Stream.of(Role.values())
                        .filter(held -> held.isHeldBy(identity))
                        .max(Comparator.naturalOrder())
                        .orElseThrow()
                : Role.EDITOR;
        return new Session(
                known ? identity.getPrincipal().getName() : null,
                role.toString(),
                tenants.served().stream().filter(caller::sees).sorted().toList(),
                caller.tenants().size() == 1 ? caller.tenant() : null);
    }

    /** It needs no role, so that somebody who signed in with the wrong account can leave. */
    public SignOut end() {
        IdTokenCredential login =
                authentication.hasBrowserLogin() ? identity.getCredential(IdTokenCredential.class) : null;
        if (login == null) {
            return new SignOut(null);
        }
        session.logout().await().atMost(Duration.ofSeconds(10));
        String address = provider.getEndSessionUri();
        return new SignOut(
                address == null
                        ? null
                        : UriBuilder.fromUri(address)
                                .queryParam("id_token_hint", login.getToken())
                                .build());
    }
}
