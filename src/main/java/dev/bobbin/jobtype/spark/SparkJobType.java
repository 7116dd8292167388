package dev.bobbin.jobtype.spark;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.jobtype.jar.Artifacts;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tenant.Tenant;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Runs a Spark or PySpark application, as {@code spark-submit} would. It writes its own output. */
@Singleton
public final class SparkJobType implements JobType<SparkSpec> {
    private final Hadoop hadoop;
    private final SparkSettings settings;
    private final SparkHome home;
    private final ConfCheck confCheck;
    private final Artifacts artifacts;
    private final SparkOnYarn onYarn;

    SparkJobType(
            Hadoop hadoop,
            SparkSettings settings,
            SparkHome home,
            ConfCheck confCheck,
            Artifacts artifacts,
            SparkOnYarn onYarn) {
        this.hadoop = hadoop;
        this.settings = settings;
        this.home = home;
        this.confCheck = confCheck;
        this.artifacts = artifacts;
        this.onYarn = onYarn;
    }

    @Override
    public String name() {
        return "spark";
    }

    @Override
    public Class<SparkSpec> specClass() {
        return SparkSpec.class;
    }

    @Override
    public boolean runsUsersCode() {
        return true;
    }

    @Override
    public SparkSpec admit(SparkSpec spec, Tenant tenant) {
        home.folder();
        if (hadoop.hasCluster()) {
            tenant.checkMayRunCodeOnCluster();
        }
        return spec.admitted(tenant.paths());
    }

    @Override
    public Set<String> checkConf(Map<String, String> conf, Tenant tenant) {
        return confCheck.check(conf, tenant);
    }

    @Override
    public Optional<Claim> claim(SparkSpec spec, Tenant tenant, Map<String, String> conf) {
        return hadoop.hasCluster()
                ? Optional.empty()
                : Optional.of(new Claim("this machine's Spark drivers", 1, settings.localMaxRunning()));
    }

    @Override
    public Plan plan(SparkSpec spec, AttemptContext attempt) throws IOException {
        boolean inContainers = attempt.capabilities().hasContainers();
        if (inContainers != hadoop.hasCluster()) {
            throw inContainers
                    ? Cluster.yarnIsGone()
                    : new JobException(
                            ErrorCode.FORBIDDEN,
                            "A service with a cluster never runs Spark itself. Send the request again.");
        }
        if (inContainers) {
            attempt.tenant().checkMayRunCodeOnCluster();
        }
        Distribution spark = home.read();
        spark.require(inContainers, spec.isPython());
        SparkProperties properties =
                new SparkProperties(spark.defaults(), attempt.job().request().conf(), spec);
        properties
                .all()
                .putIfAbsent("spark.app.name", "bobbin spark " + attempt.job().id());
        SparkApplication application = new SparkApplication(
                spec, spark, properties, artifacts.prepare(spec.sources(), SparkApplication::loads, attempt));
        return new Plan.Run(
                inContainers ? onYarn.describe(application, attempt) : SparkOnThisMachine.describe(application),
                Map.of());
    }

    @Override
    public Conclusion conclude(SparkSpec spec, AttemptContext attempt, Conclusion run) throws IOException {
        Failure failure = run.failure();
        return failure == null
                        || failure.error().code() != ErrorCode.TASK_FAILED
                        || failure.kind() == Failure.Kind.INTERRUPTED
                ? run
                : new Conclusion(
                        run.outcome(),
                        SparkFailures.explain(failure, attempt.folder().fieldsOf(DriverReport.FILE)));
    }
}
