package dev.bobbin.jobtype.jar;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.request.Claim;
import dev.bobbin.tenant.Tenant;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Runs a user's own driver, as {@code yarn jar} would. Its jobs write their own output. */
@Singleton
public final class JarJobType implements JobType<JarSpec> {
    private final Hadoop hadoop;
    private final DriverArguments arguments;
    private final Artifacts artifacts;
    private final LauncherRoom room;
    private final JarSettings settings;

    JarJobType(Hadoop hadoop, DriverArguments arguments, Artifacts artifacts, LauncherRoom room, JarSettings settings) {
        this.hadoop = hadoop;
        this.arguments = arguments;
        this.artifacts = artifacts;
        this.room = room;
        this.settings = settings;
    }

    @Override
    public String name() {
        return "jar";
    }

    @Override
    public Class<JarSpec> specClass() {
        return JarSpec.class;
    }

    @Override
    public boolean runsUsersCode() {
        return true;
    }

    @Override
    public JarSpec admit(JarSpec spec, Tenant tenant) {
        JarSpec admitted = spec.admitted(tenant.paths());
        arguments.check(JarSpec.orNone(spec.args()), tenant);
        if (hadoop.hasCluster()) {
            tenant.checkMayRunCodeOnCluster();
        }
        return admitted;
    }

    @Override
    public Optional<Claim> claim(JarSpec spec, Tenant tenant, Map<String, String> conf) {
        return hadoop.hasCluster() ? Optional.of(room.claim(spec, tenant.launcherQueue(), conf)) : Optional.empty();
    }

    @Override
    public Plan plan(JarSpec spec, AttemptContext attempt) throws IOException {
        Tenant tenant = attempt.tenant();
        if (attempt.capabilities().hasContainers()) {
            tenant.checkMayRunCodeOnCluster();
            room.checkChildFits(spec, tenant.launcherQueue(), attempt.job().request());
        } else if (attempt.cluster().hadoop().hasCluster()) {
            throw new JobException(
                    ErrorCode.FORBIDDEN, "A service with a cluster never runs a jar itself. Send the request again.");
        }
        // Again, for a rerun or a waiting job that was admitted under other grants.
        ArgumentFiles named = arguments.check(JarSpec.orNone(spec.args()), tenant);
        if (attempt.capabilities().seesServiceDisk()) {
            named.checkWhereLinksLead();
        }
        Work driver = new Work.Driver(
                requireNonNullElse(spec.mainClass(), ""),
                JarSpec.orNone(spec.args()),
                artifacts.prepare(
                        spec.sources(),
                        (kind, name) -> named.attachmentsUsedAsCode().contains(name),
                        attempt),
                Boolean.TRUE.equals(spec.preferOwnClasses()),
                Boolean.TRUE.equals(spec.small()),
                settings.ownMasters(),
                spec.heapMb(),
                room.containerMb(spec),
                spec.namesS3() ? Set.of(TaskLibrary.S3) : Set.of(),
                tenant.paths().fileSystemsNamedIn(JarSpec.orNone(spec.args())),
                null);
        return new Plan.Run(driver, Map.of());
    }
}
