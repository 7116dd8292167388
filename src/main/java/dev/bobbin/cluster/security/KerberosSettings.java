package dev.bobbin.cluster.security;

import io.smallrye.config.ConfigMapping;
import java.util.Optional;

/** The service's identity on a secure cluster. */
@ConfigMapping(prefix = "bobbin.kerberos")
public interface KerberosSettings {
    /** {@code _HOST} stands for this machine's name. */
    Optional<String> principal();

    Optional<String> keytab();
}
