package dev.bobbin.testing;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.HadoopSettings;
import dev.bobbin.cluster.security.KerberosSettings;
import dev.bobbin.cluster.security.SecretFiles;
import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.cluster.yarn.TaskJars;
import dev.bobbin.cluster.yarn.YarnSettings;
import dev.bobbin.model.JobId;
import dev.bobbin.tenant.JarPathSettings;
import dev.bobbin.tenant.PathGrants;
import dev.bobbin.tenant.PathSettings;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.TenantSettings;
import dev.bobbin.tenant.Tenants;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Builds the beans that the service makes from its settings. */
public final class TestHadoop {
    private record Site(Optional<String> confDir, Map<String, String> properties, Optional<String> workDir)
            implements HadoopSettings {}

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

    public static Cluster cluster(Hadoop hadoop) {
        YarnSettings settings = new SmallRyeConfigBuilder()
                .withMapping(YarnSettings.class)
                .addDiscoveredConverters()
                .build()
                .getConfigMapping(YarnSettings.class);
        return new Cluster(hadoop, new ResourceManager(hadoop, settings), new TaskJars(hadoop));
    }

    /** With no prefix, the default. */
    public static PathGrants grants(Hadoop hadoop, String... allowed) {
        return tenant(hadoop, allowed).paths();
    }

    public static PathGrants grants(Hadoop hadoop, List<String> allowed, List<String> denied) {
        return grants(hadoop, allowed, denied, List.of());
    }

    public static PathGrants grants(Hadoop hadoop, List<String> allowed, List<String> denied, List<String> jars) {
        return tenant(hadoop, allowed, denied, jars).paths();
    }

    public static Tenant tenant(Hadoop hadoop, String... allowed) {
        return tenant(hadoop, List.of(allowed), List.of(), List.of());
    }

    public static Tenant tenant(Hadoop hadoop, List<String> allowed, List<String> denied, List<String> jars) {
        return tenants(
                        hadoop,
                        Map.of(
                                "bobbin.paths.allowed",
                                list(allowed),
                                "bobbin.paths.denied",
                                list(denied),
                                "bobbin.jars.allowed",
                                list(jars)))
                .named(JobId.DEFAULT_TENANT);
    }

    public static Tenants tenants(Hadoop hadoop, Map<String, String> settings) {
        SmallRyeConfig config = new SmallRyeConfigBuilder()
                .withSources(new PropertiesConfigSource(settings, "test", 100))
                .withMapping(TenantSettings.class)
                .withMapping(PathSettings.class)
                .withMapping(JarPathSettings.class)
                .withMapping(KerberosSettings.class)
                .withMapping(YarnSettings.class)
                .addDiscoveredConverters()
                .build();
        return new Tenants(
                config.getConfigMapping(TenantSettings.class),
                config.getConfigMapping(PathSettings.class),
                config.getConfigMapping(JarPathSettings.class),
                config.getConfigMapping(KerberosSettings.class),
                new SecretFiles(config),
                hadoop,
                new ResourceManager(hadoop, config.getConfigMapping(YarnSettings.class)));
    }

    private static String list(List<String> items) {
        return items.stream()
                .map(item -> item.replace("\\", "\\\\").replace(",", "\\,"))
                .collect(Collectors.joining(","));
    }
}
