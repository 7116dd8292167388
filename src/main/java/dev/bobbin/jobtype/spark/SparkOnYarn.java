package dev.bobbin.jobtype.spark;

import com.google.common.collect.Maps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.DriverSite;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.tasks.protocol.Artifact;
import dev.bobbin.tasks.protocol.SparkRun;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.util.Records;

/**
 * Describes the application that {@code spark-submit --deploy-mode cluster} would submit. Spark's own client is not
 * used, because it needs a JVM for each job and submits under an id that nobody has recorded.
 */
@Singleton
final class SparkOnYarn {
    private static final String FILE_SYSTEMS = "spark.kerberos.access.hadoopFileSystems";

    private final SparkLibraries libraries;

    SparkOnYarn(SparkLibraries libraries) {
        this.libraries = libraries;
    }

    Work.Application describe(SparkApplication application, AttemptContext attempt) throws IOException {
        SparkProperties properties = application.properties();
        checkFits(application, attempt.cluster().yarn().largestContainer());
        addSettings(application);
        Configuration site = attempt.cluster().hadoop().confForCluster();
        Maps.filterKeys(attempt.job().request().conf(), key -> !key.startsWith("spark."))
                .forEach(site::set);

        MasterFiles files = new MasterFiles(attempt.conf());
        files.addForAll(
                application, libraries.upload(application.spark(), attempt.job().deadline()));
        files.add(MasterFiles.TASKS, attempt.cluster().jars().upload(TaskLibrary.TASKS), false);
        SparkRun run = new SparkRun(
                attempt.folder().path().toUri().toString(),
                application.files().get(0).name(),
                application.mainClass(),
                application.spec().arguments());
        files.addConf(application, DriverSite.of(site), run, attempt.folder());

        ApplicationSubmissionContext submission = Records.newRecord(ApplicationSubmissionContext.class);
        submission.setApplicationName(properties.get("spark.app.name").orElse("Spark"));
        submission.setApplicationType(
                properties.get("spark.yarn.applicationType").orElse("SPARK"));
        submission.setAMContainerSpec(ContainerLaunchContext.newInstance(
                files.resources(),
                MasterCommand.environment(application, site, attempt.folder()),
                MasterCommand.of(application),
                Map.of(),
                null,
                Map.of(
                        ApplicationAccessType.VIEW_APP, acl(properties, "spark.ui.view.acls"),
                        ApplicationAccessType.MODIFY_APP, acl(properties, "spark.modify.acls"))));
        place(submission, properties);
        return new Work.Application(submission, fileSystems(application, attempt));
    }

    private static void addSettings(SparkApplication application) {
        Map<String, String> settings = application.properties().all();
        settings.put("spark.master", "yarn");
        settings.put("spark.submit.deployMode", "cluster");
        settings.put("spark.yarn.maxAppAttempts", "1");
        settings.put("spark.yarn.isPython", String.valueOf(application.spec().isPython()));
        settings.put("spark.yarn.secondary.jars", String.join(",", application.namesOf(Artifact.Kind.LIBRARY)));
        settings.putIfAbsent(
                "spark.yarn.populateHadoopClasspath",
                String.valueOf(!application.spark().hasHadoop()));
        MasterCommand.addPythonPath(application, settings, "spark.executorEnv.PYTHONPATH");
    }

    private static void place(ApplicationSubmissionContext submission, SparkProperties properties) {
        Resource size =
                Resource.newInstance(properties.containerMb("driver"), properties.count("spark.driver.cores", 1));
        submission.setResource(size);
        properties
                .get("spark.yarn.am.nodeLabelExpression")
                .ifPresent(label -> submission.setAMContainerResourceRequests(List.of(ResourceRequest.newInstance(
                        Priority.newInstance(0), ResourceRequest.ANY, size, 1, true, label))));
        if (properties.get("spark.yarn.priority").isPresent()) {
            submission.setPriority(Priority.newInstance(properties.count("spark.yarn.priority", 0)));
        }
    }

    /** Otherwise the master would start, and fail only when it asks for its first executor. */
    private static void checkFits(SparkApplication application, Resource largest) {
        SparkProperties properties = application.properties();
        long outsideTheJvm =
                (application.spec().isPython() ? properties.megabytes("spark.executor.pyspark.memory", 0) : 0);
        for (String role : List.of("driver", "executor")) {
            long megabytes = properties.containerMb(role) + (role.equals("executor") ? outsideTheJvm : 0);
            int cores = properties.count("spark." + role + ".cores", 1);
            if (megabytes > largest.getMemorySize() || cores > largest.getVirtualCores()) {
                throw new JobException(
                        ErrorCode.SUBMISSION_FAILED,
                        "The " + role + " needs " + megabytes + " MB with its overhead, and " + cores
                                + " cores, but YARN's largest container has " + largest.getMemorySize() + " MB and "
                                + largest.getVirtualCores() + " cores. Lower " + role + "Memory or " + role + "Cores.");
            }
        }
    }

    private static String acl(SparkProperties properties, String key) {
        List<String> users = properties.list(key, "spark.admin.acls");
        List<String> groups = properties.list(key + ".groups", "spark.admin.acls.groups");
        return users.contains("*") || groups.contains("*")
                ? "*"
                : String.join(",", users) + " " + String.join(",", groups);
    }

    /** Those of the operator's settings, and those of the tenant's that the request names. */
    private static List<Location> fileSystems(SparkApplication application, AttemptContext attempt) {
        SparkProperties operators = new SparkProperties(application.spark().defaults(), Map.of(), application.spec());
        Stream<Location> forEveryJob = operators.list(FILE_SYSTEMS, "spark.eventLog.dir").stream()
                .map(attempt.cluster().hadoop()::locate);
        List<String> texts = new ArrayList<>(application.spec().arguments());
        texts.addAll(attempt.job().request().conf().values());
        return Stream.concat(forEveryJob, attempt.tenant().paths().fileSystemsNamedIn(texts).stream())
                .toList();
    }
}
