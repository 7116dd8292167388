package dev.bobbin.jobtype.spark;

import dev.bobbin.jobtype.Work;
import dev.bobbin.tasks.protocol.LocalSpark;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Describes a driver that runs Spark's local mode in a child process, for a service without a cluster. */
final class SparkOnThisMachine {
    private static final String LOOPBACK = "127.0.0.1";

    private SparkOnThisMachine() {}

    static Work.Driver describe(SparkApplication application) throws IOException {
        SparkProperties properties = application.properties();
        Map<String, String> settings = properties.all();
        settings.put("spark.master", "local[*]");
        settings.put("spark.submit.deployMode", "client");
        settings.put("spark.driver.host", LOOPBACK);
        settings.put("spark.driver.bindAddress", LOOPBACK);
        settings.putIfAbsent("spark.ui.enabled", "false");

        Map<String, String> environment = properties.driverEnvironment();
        environment.put("SPARK_HOME", application.spark().home().toString());
        environment.put("SPARK_LOCAL_IP", LOOPBACK);
        environment.merge(
                "PYTHONPATH",
                String.join(File.pathSeparator, application.pythonPath(Path::toString)),
                (given, own) -> given + File.pathSeparator + own);

        List<String> classPath = new ArrayList<>();
        properties.get("spark.driver.extraClassPath").ifPresent(classPath::add);
        application.spark().confFiles().stream()
                .map(file -> String.valueOf(file.getParent()))
                .distinct()
                .forEach(classPath::add);
        classPath.add(application.spark().home().resolve("jars/*").toString());
        int heapMb = (int) properties.heapMb("driver");
        return new Work.Driver(
                application.mainClass(),
                application.spec().arguments(),
                application.files(),
                properties.isOn("spark.driver.userClassPathFirst", false),
                /* small= */ false,
                /* ownMasters= */ false,
                heapMb,
                heapMb,
                Set.of(),
                List.of(),
                new LocalSpark(classPath, application.jvmOptions(), environment, settings));
    }
}
