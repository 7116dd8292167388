package dev.bobbin.tenant;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Optional;

/** Where users' code may come from. */
@ConfigMapping(prefix = "bobbin.jars")
public interface JarPathSettings {
    /** URI prefixes, compared by whole names; none by default. Built-in jobs cannot write there. */
    Optional<List<String>> allowed();

    /** Whether the default tenant's drivers may be told to load code from anywhere else. */
    @WithDefault("false")
    boolean allowAnyCode();
}
