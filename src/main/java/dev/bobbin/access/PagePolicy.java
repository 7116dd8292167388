package dev.bobbin.access;

import dev.bobbin.tenant.TenantSettings;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.vertx.http.runtime.security.HttpSecurityPolicy;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;

/** Guards what is served outside the REST interface. */
@Singleton
final class PagePolicy implements HttpSecurityPolicy {
    private final Authentication authentication;
    private final boolean metricsAreGuarded;
    private final Role forMetrics;

    PagePolicy(Authentication authentication, ManagementSettings management, TenantSettings tenants) {
        this.authentication = authentication;
        boolean shared = !tenants.tenants().isEmpty();
        // They name jobs, of every tenant. The management port has a guard of its own.
        this.metricsAreGuarded = management.port().isEmpty() && (authentication.isOn() || shared);
        this.forMetrics = shared ? Role.ADMIN : Role.READER;
    }

    @Override
    public Uni<CheckResult> checkPermission(
            RoutingContext context, Uni<SecurityIdentity> identity, AuthorizationRequestContext unused) {
        String path = context.normalizedPath();
        if (metricsAreGuarded && path.startsWith("/q/metrics")) {
            return identity.map(caller -> new CheckResult(forMetrics.isHeldBy(caller)));
        }
        // The refusal is what sends a browser to log in.
        if (authentication.hasBrowserLogin() && path.equals("/")) {
            return identity.map(caller -> new CheckResult(!caller.isAnonymous()));
        }
        return CheckResult.permit();
    }
}
