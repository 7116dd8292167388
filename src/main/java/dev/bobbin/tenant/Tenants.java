package dev.bobbin.tenant;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.security.KerberosSettings;
import dev.bobbin.cluster.security.SecretFiles;
import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every tenant, by name. The default one is always there, since the ledger may hold jobs from before the others. */
@Singleton
public final class Tenants {
    private final Map<String, Tenant> byName = new TreeMap<>();

    /** Bad settings are refused with an {@link IllegalArgumentException} that names the one to fix. */
    public Tenants(
            TenantSettings settings,
            PathSettings paths,
            JarPathSettings jars,
            KerberosSettings kerberos,
            SecretFiles secrets,
            Hadoop hadoop,
            ResourceManager yarn) {
        if (!settings.tenants().isEmpty()
                && settings.sharedRequests()
                && paths.allowed().isEmpty()) {
            throw new IllegalArgumentException(
                    "Set bobbin.paths.allowed: with bobbin.shared-requests, its default would"
                            + " let anybody read and write the tenants' paths.");
        }
        List<String> secretFiles = Stream.concat(kerberos.keytab().stream(), secrets.all(hadoop).stream())
                .toList();
        Function<String, PathGrants> grants = name -> new PathGrants(name, settings, paths, jars, secretFiles, hadoop);
        byName.put(
                JobId.DEFAULT_TENANT,
                new Tenant(
                        JobId.DEFAULT_TENANT,
                        Optional.empty(),
                        yarn.defaultQueue(),
                        yarn.launcherQueue(yarn.defaultQueue()),
                        Optional.empty(),
                        Optional.empty(),
                        grants.apply(JobId.DEFAULT_TENANT),
                        jars.allowAnyCode()));
        settings.tenants().forEach((name, team) -> {
            check(name, team);
            List<String> queues = trimmed(team.queues().orElse(List.of(yarn.defaultQueue())));
            byName.put(
                    name,
                    new Tenant(
                            name,
                            team.runAs().map(String::strip),
                            queues.get(0),
                            yarn.launcherQueue(queues.get(0)),
                            Optional.of(queues),
                            Optional.of(trimmed(team.servers().orElse(List.of()))),
                            grants.apply(name),
                            team.allowAnyCode()));
        });
    }

    public Tenant named(String name) {
        Tenant tenant = byName.get(name);
        if (tenant == null) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    "The tenant " + Texts.quote(name)
                            + " is not in this replica's settings. Ask the operator to restore bobbin.tenants." + name
                            + ".");
        }
        return tenant;
    }

    public Collection<Tenant> all() {
        return byName.values();
    }

    private static void check(String name, TenantSettings.Team team) {
        if (!JobId.isTenantName(name)) {
            throw new IllegalArgumentException("Rename bobbin.tenants." + name + ": use 1 to 40 ASCII letters, digits,"
                    + " '_' or '-', starting with a letter or a digit, and not '" + JobId.DEFAULT_TENANT + "'.");
        }
        if (team.maxRunning().orElse(1) < 1) {
            throw new IllegalArgumentException(
                    "Set " + TenantSettings.setting(name, "max-running") + " to more than zero.");
        }
    }

    private static List<String> trimmed(List<String> names) {
        return names.stream().map(String::strip).toList();
    }
}
