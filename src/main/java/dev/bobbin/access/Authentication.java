package dev.bobbin.access;

import com.google.common.net.InetAddresses;
import dev.bobbin.tenant.TenantSettings;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** Which kinds of authentication are on, and whether that is enough for where the service listens. */
@Singleton
public final class Authentication {
    private final AuthSettings settings;
    private final Tokens tokens;
    private final TenantSettings tenants;
    private final Config config;
    private final boolean oidc;
    private final boolean browserLogin;

    Authentication(AuthSettings settings, Tokens tokens, TenantSettings tenants, Config config) {
        this.tokens = tokens;
        this.settings = settings;
        this.tenants = tenants;
        this.config = config;
        this.oidc = value("quarkus.oidc.auth-server-url")
                .or(() -> value("quarkus.oidc.public-key"))
                .isPresent();
        this.browserLogin = oidc
                && !value("quarkus.oidc.application-type").orElse("service").equalsIgnoreCase("service");
    }

    public boolean isOn() {
        return oidc || !settings.tokens().isEmpty();
    }

    boolean usesOidc() {
        return oidc;
    }

    /** Whether browsers are sent to the OIDC provider to log in. */
    public boolean hasBrowserLogin() {
        return browserLogin;
    }

    /** Whether nothing but being on this machine stands between a caller and the jobs. */
    public boolean reliesOnLoopback() {
        return !isOn() && !settings.allowUnauthenticated();
    }

    public String host() {
        return value("quarkus.http.host").orElseThrow();
    }

    /** Without asking DNS, which whoever owns a name can point at this machine. */
    public static boolean isLoopback(String host) {
        String bare = host.replaceAll("^\\[|]$", "");
        return bare.equalsIgnoreCase("localhost")
                || (InetAddresses.isInetAddress(bare)
                        && InetAddresses.forString(bare).isLoopbackAddress());
    }

    /** What is wrong with the settings, each with its remedy. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        if (reliesOnLoopback() && !isLoopback(host())) {
            problems.add("quarkus.http.host is " + host() + ", so anybody who can reach it could run jobs. Set"
                    + " bobbin.auth.tokens.NAME.token and .roles, or quarkus.oidc.auth-server-url; or, if something else"
                    + " guards the port, bobbin.auth.allow-unauthenticated=true.");
        }
        if (oidc && value("quarkus.oidc.token.audience").isEmpty()) {
            problems.add(
                    "Set quarkus.oidc.token.audience, or a token issued for any other application would be taken.");
        }
        problems.addAll(tokens.problems());
        tenants.tenants().forEach((name, team) -> {
            if (team.role().isEmpty()
                    && Stream.of(Role.values()).anyMatch(role -> role.toString().equals(name))) {
                problems.add(
                        "Set " + TenantSettings.setting(name, "role") + ": its default is one of Bobbin's own roles.");
            }
        });
        return problems;
    }

    private Optional<String> value(String name) {
        return config.getOptionalValue(name, String.class);
    }
}
