package dev.bobbin.cluster.security;

import dev.bobbin.threads.Daemons;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.jboss.logging.Logger;

/** Logs the service in to a secure cluster, and again before each ticket runs out. */
@Singleton
public final class KerberosLogin {
    private static final Logger LOG = Logger.getLogger(KerberosLogin.class);
    private static final int CHECK_SECONDS = 1;

    private final KerberosSettings settings;
    private final ScheduledExecutorService renewer = Daemons.scheduler("kerberos", 1);
    private Instant nextWarning = Instant.MIN;

    KerberosLogin(KerberosSettings settings) {
        this.settings = settings;
    }

    /**
     * Call it once, before anything asks Hadoop who the user is.
     *
     * @return the principal; none if the cluster does not use Kerberos
     * @throws IllegalArgumentException naming the setting to fix
     */
    public Optional<String> logIn(Configuration conf) throws IOException {
        UserGroupInformation.setConfiguration(conf);
        SecurityUtil.setConfiguration(conf);
        if (!UserGroupInformation.isSecurityEnabled()) {
            if (settings.keytab().isPresent() || settings.principal().isPresent()) {
                throw new IllegalArgumentException(
                        "bobbin.kerberos is set, but " + CommonConfigurationKeysPublic.HADOOP_SECURITY_AUTHENTICATION
                                + " in core-site.xml is not kerberos. Copy the cluster's own file, or remove the settings.");
            }
            return Optional.empty();
        }
        if (settings.keytab().isEmpty() || settings.principal().isEmpty()) {
            throw new IllegalArgumentException(
                    "The cluster uses Kerberos. Set bobbin.kerberos.principal and bobbin.kerberos.keytab.");
        }
        String keytab = settings.keytab().get().strip();
        if (!new File(keytab).canRead()) {
            throw new IllegalArgumentException("bobbin.kerberos.keytab must name a file that the service can read.");
        }
        String principal =
                SecurityUtil.getServerPrincipal(settings.principal().get().strip(), (String) null);
        UserGroupInformation.loginUserFromKeytab(principal, keytab);
        var unused = renewer.scheduleWithFixedDelay(this::renew, CHECK_SECONDS, CHECK_SECONDS, TimeUnit.SECONDS);
        return Optional.of(UserGroupInformation.getLoginUser().getUserName());
    }

    /** Asks the KDC only in the last fifth of a ticket's life. */
    private void renew() {
        try {
            UserGroupInformation.getLoginUser().checkTGTAndReloginFromKeytab();

        } catch (IOException | RuntimeException e) {
            if (Instant.now().isAfter(nextWarning)) {
                nextWarning = Instant.now().plus(Duration.ofMinutes(5));
                LOG.warnf("The Kerberos ticket could not be renewed, and jobs wait until it is: %s", e);
            }
        }
    }

    @PreDestroy
    void stop() {
        renewer.shutdownNow();
    }
}
