package dev.bobbin.access;

import io.quarkus.security.identity.SecurityIdentity;
import java.util.EnumSet;
import java.util.Locale;

/** What a caller may do. Each includes those before it. */
public enum Role {
    READER,
    SUBMITTER,
    EDITOR,
    ADMIN;

    public boolean isHeldBy(SecurityIdentity identity) {
        return EnumSet.range(this, ADMIN).stream().anyMatch(role -> identity.hasRole(role.toString()));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
