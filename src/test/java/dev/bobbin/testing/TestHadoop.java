package dev.bobbin.testing;

import dev.bobbin.hadoop.Hadoop;
import dev.bobbin.hadoop.HadoopSettings;
import dev.bobbin.tenant.PathGrants;
import dev.bobbin.tenant.PathSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Builds the beans that the service makes from its settings. */
public final class TestHadoop {
    private record Site(Optional<String> confDir, Map<String, String> properties, Optional<String> workDir)
            implements HadoopSettings {}

    private record Prefixes(
            Optional<List<String>> allowed, Optional<List<String>> alsoAllowed, Optional<List<String>> denied)
            implements PathSettings {}

    private TestHadoop() {}

    /** No cluster's files, only overrides. */
    public static Hadoop with(Map<String, String> properties) {
        return new Hadoop(new Site(Optional.empty(), properties, Optional.empty()));
    }

    public static Hadoop local(Path workFolder) {
        return new Hadoop(new Site(Optional.empty(), Map.of(), Optional.of(workFolder.toString())));
    }

    public static Hadoop of(Path confDir, Map<String, String> properties) {
        return new Hadoop(new Site(Optional.of(confDir.toString()), properties, Optional.empty()));
    }

    /** With no prefix, the default. */
    public static PathGrants grants(Hadoop hadoop, String... allowed) {
        return grants(hadoop, List.of(allowed), List.of());
    }

    public static PathGrants grants(Hadoop hadoop, List<String> allowed, List<String> denied) {
        return grants(hadoop, allowed, denied, List.of());
    }

    public static PathGrants grants(Hadoop hadoop, List<String> allowed, List<String> denied, List<String> jars) {
        return new PathGrants(
                new Prefixes(
                        Optional.of(allowed).filter(prefixes -> !prefixes.isEmpty()),
                        Optional.empty(),
                        Optional.of(denied)),
                () -> Optional.of(jars),
                hadoop);
    }
}
