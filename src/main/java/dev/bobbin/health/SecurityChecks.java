package dev.bobbin.health;

import dev.bobbin.access.Authentication;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.security.KerberosLogin;
import dev.bobbin.cluster.security.S3Credentials;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.engine.Diagnosis;
import dev.bobbin.model.JobException;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.TenantSettings;
import dev.bobbin.tenant.Tenants;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Checks authentication, the Kerberos login and the tenants. */
@Singleton
final class SecurityChecks {
    /** Starts the subject of each finding that concerns one tenant alone. */
    static final String TENANT = "Tenant";

    private static final String KERBEROS = "Kerberos";

    private final Authentication authentication;
    private final KerberosLogin kerberos;
    private final Users users;
    // Making it asks Hadoop who the user is, which must wait for the login.
    private final Provider<Tenants> tenants;
    private final Provider<Hadoop> hadoop;

    SecurityChecks(
            Authentication authentication,
            KerberosLogin kerberos,
            Users users,
            Provider<Tenants> tenants,
            Provider<Hadoop> hadoop) {
        this.hadoop = hadoop;
        this.authentication = authentication;
        this.kerberos = kerberos;
        this.users = users;
        this.tenants = tenants;
    }

    List<Finding> http() {
        return authentication.problems().stream()
                .map(problem -> Finding.problem("Authentication", problem))
                .toList();
    }

    List<Finding> logIn(Hadoop hadoop) {
        try {
            return kerberos.logIn(hadoop.conf()).map(principal -> Finding.ok(KERBEROS, principal)).stream()
                    .toList();
        } catch (IllegalArgumentException e) {
            return List.of(
                    e.getCause() == null
                            ? Finding.problem(KERBEROS, String.valueOf(e.getMessage()))
                            : kerberosFailed(Finding.cause(e)));
        } catch (IOException e) {
            return List.of(kerberosFailed(Finding.cause(e)));
        }
    }

    static Finding kerberosFailed(String cause) {
        return Finding.problem(
                KERBEROS,
                "The login failed: " + cause
                        + ". Check bobbin.kerberos.principal against bobbin.kerberos.keytab, the realm and KDC in krb5.conf, and the clock.");
    }

    /** These findings, and one more if the tenants' or the paths' settings cannot be used. */
    List<Finding> afterTenantSettings(Finding... found) {
        List<Finding> findings = new ArrayList<>(List.of(found));
        try {
            tenants.get();
            S3Credentials.problems(hadoop.get().conf())
                    .forEach(problem -> findings.add(Finding.problem("S3", problem)));
        } catch (IllegalArgumentException e) {
            findings.add(Finding.problem("Settings", String.valueOf(e.getMessage())));
        }
        return findings;
    }

    List<Finding> tenants(HadoopChecks checks) {
        List<Finding> findings = new ArrayList<>();
        for (Tenant tenant : tenants.get().all()) {
            tenant.queues()
                    .orElse(List.of())
                    .forEach(queue -> findings.add(checks.queue(queue, TenantSettings.setting(tenant.name(), "queues"))
                            .about(subjectOf(tenant))));
            tenant.runAs().ifPresent(user -> findings.add(workFolder(tenant, user, checks)));
        }
        return findings;
    }

    private static String subjectOf(Tenant tenant) {
        return TENANT + " " + tenant.name();
    }

    private Finding workFolder(Tenant tenant, String user, HadoopChecks checks) {
        String subject = subjectOf(tenant);
        try {
            return Finding.ok(
                    subject, users.as(tenant.runAs(), checks::writableWorkFolder) + " is writable by " + user);
        } catch (JobException e) {
            return Finding.problem(subject, e.error().message());
        } catch (IOException | RuntimeException e) {
            if (Diagnosis.isOutage(e)) {
                return checks.fileSystemSilent(Finding.cause(e)).about(subject);
            }
            return Finding.problem(
                    subject,
                    user + " cannot write its work folder: " + Finding.cause(e)
                            + ". Give that user a home folder, or check "
                            + TenantSettings.setting(tenant.name(), "run-as") + ".");
        }
    }
}
