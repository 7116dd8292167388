package dev.bobbin.access;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.tenant.TenantSettings;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.identity.SecurityIdentity;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.eclipse.microprofile.jwt.JsonWebToken;
import org.jspecify.annotations.Nullable;

/** Works out from a request's credentials, and never from its body, what its sender may do. */
@Singleton
public final class Callers {
    private static final int MAX_NAME = 255;

    private final Authentication authentication;
    private final SecurityIdentity identity;
    private final Set<String> served;
    private final Map<String, String> roleByTenant = new TreeMap<>();

    Callers(Authentication authentication, SecurityIdentity identity, TenantSettings tenants) {
        this.authentication = authentication;
        this.identity = identity;
        this.served = tenants.served();
        tenants.tenants()
                .forEach((name, team) -> roleByTenant.put(name, team.role().orElse(name)));
    }

    /** The sender of the current request. Without authentication, everybody is an editor of the default tenant. */
    public Caller require(Role role, HttpHeaders headers) {
        boolean known = authentication.isOn();
        if (known && identity.isAnonymous()) {
            throw new AuthenticationFailedException();
        }
        if (known && !role.isHeldBy(identity)) {
            throw forbidden("This needs the role '" + role + "'. Ask the operator for it.");
        }
        boolean admin = known && Role.ADMIN.isHeldBy(identity);
        List<String> own = roleByTenant.entrySet().stream()
                .filter(tenant -> known && identity.hasRole(tenant.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        if (own.isEmpty() && served.contains(JobId.DEFAULT_TENANT)) {
            own = List.of(JobId.DEFAULT_TENANT);
        }
        if (own.isEmpty() && !admin) {
            throw forbidden(
                    known
                            ? "The caller has no tenant's role. Ask the operator for one."
                            : "This service has tenants, and cannot tell whose caller this is. Ask the operator to turn on authentication.");
        }
        boolean mayEdit = !known || Role.EDITOR.isHeldBy(identity);
        String chosen = headers.getHeaderString(Caller.TENANT_HEADER);
        if (chosen == null) {
            return new Caller(own, admin, mayEdit, name());
        }
        if (!(admin ? served : own).contains(chosen)) {
            throw forbidden("The caller cannot act for " + Texts.quote(chosen) + ". Leave out " + Caller.WAYS_TO_CHOOSE
                    + ", or name one of " + (admin ? served : own) + ".");
        }
        return new Caller(List.of(chosen), false, mayEdit, name());
    }

    /** A JWT's principal is named for a claim that its user may be able to change, and the subject is not. */
    private @Nullable String name() {
        if (!authentication.isOn()) {
            return null;
        }
        Principal principal = identity.getPrincipal();
        String name = principal instanceof JsonWebToken token && token.getSubject() != null
                ? token.getSubject()
                : principal.getName();
        return name == null ? null : Texts.cap(name, MAX_NAME);
    }

    private static JobException forbidden(String message) {
        return new JobException(ErrorCode.FORBIDDEN, message);
    }
}
