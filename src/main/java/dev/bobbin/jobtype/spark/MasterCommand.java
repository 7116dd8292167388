package dev.bobbin.jobtype.spark;

import dev.bobbin.jobtype.Work;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.protocol.Artifact;
import dev.bobbin.tasks.protocol.SparkRun;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The command line and the environment of a Spark application's master, as Spark's own client makes them. */
final class MasterCommand {
    private static final String SEPARATOR = ApplicationConstants.CLASS_PATH_SEPARATOR;
    private static final String LOGS = ApplicationConstants.LOG_DIR_EXPANSION_VAR;
    private static final String HERE = SparkApplication.HERE;
    private static final String CONF = HERE + "/" + MasterFiles.CONF;

    private MasterCommand() {}

    /** The request's arguments and its class are not here but in a file, so that neither YARN nor a shell reads them. */
    static List<String> of(SparkApplication application) throws IOException {
        List<String> command = new ArrayList<>(List.of("{{JAVA_HOME}}/bin/java", "-server"));
        command.add("-Xmx" + application.properties().heapMb("driver") + "m");
        command.add("-Djava.io.tmpdir=" + HERE + "/tmp");
        command.add("-Dspark.yarn.app.container.log.dir=" + LOGS);
        if (application.spec().isPython()) {
            // Up to Java 17, a child process gets its arguments in this charset.
            command.add("-Dfile.encoding=UTF-8");
        }
        application.jvmOptions().stream().map(MasterCommand::quoted).forEach(command::add);
        command.addAll(List.of(SparkRun.MASTER_CLASS, "--class", SparkRun.DRIVER_CLASS));
        command.addAll(List.of("--properties-file", CONF + "/" + MasterFiles.PROPERTIES));
        command.addAll(List.of("--dist-cache-conf", CONF + "/" + MasterFiles.FOR_EXECUTORS));
        command.addAll(List.of("1>", LOGS + "/stdout", "2>", LOGS + "/stderr"));
        return command;
    }

    static Map<String, String> environment(SparkApplication application, Configuration cluster, AttemptFolder folder)
            throws IOException {
        SparkProperties properties = application.properties();
        Map<String, String> environment = properties.driverEnvironment();
        environment.merge("CLASSPATH", classPath(application, cluster), (given, own) -> own + SEPARATOR + given);
        addPythonPath(application, environment, "PYTHONPATH");
        properties
                .get("spark.driver.extraLibraryPath")
                .ifPresent(path -> environment.put(
                        "LD_LIBRARY_PATH",
                        path + ":" + environment.getOrDefault("LD_LIBRARY_PATH", "$LD_LIBRARY_PATH")));
        if (application.spec().isPython()) {
            // From Java 18, it gets them in the locale's, which is ASCII where a container has none.
            environment.putIfAbsent("LANG", "${LANG:-C.UTF-8}");
        }
        environment.put("SPARK_USER", UserGroupInformation.getCurrentUser().getShortUserName());
        // Spark deletes this folder when it ends, and with it the submission.
        environment.put(
                "SPARK_YARN_STAGING_DIR",
                folder.resolve(Work.Application.STAGING).toString());
        return environment;
    }

    static void addPythonPath(SparkApplication application, Map<String, String> settings, String key) {
        List<String> path =
                application.pythonPath(file -> HERE + "/" + MasterFiles.LIBRARIES + "/" + file.getFileName());
        if (!path.isEmpty()) {
            settings.merge(key, String.join(SEPARATOR, path), (given, own) -> given + SEPARATOR + own);
        }
    }

    private static String classPath(SparkApplication application, Configuration cluster) {
        SparkProperties properties = application.properties();
        List<String> entries = new ArrayList<>();
        properties.get("spark.driver.extraClassPath").ifPresent(entries::add);
        entries.addAll(List.of(HERE, CONF));
        if (properties.isOn("spark.yarn.user.classpath.first", false)) {
            entries.add(HERE + "/" + SparkRun.MAIN_JAR);
            application.namesOf(Artifact.Kind.LIBRARY).forEach(name -> entries.add(HERE + "/" + name));
        }
        entries.add(HERE + "/" + MasterFiles.LIBRARIES + "/*");
        if (properties.isOn("spark.yarn.populateHadoopClasspath", false)) {
            entries.addAll(List.of(cluster.getTrimmedStrings(
                    YarnConfiguration.YARN_APPLICATION_CLASSPATH,
                    YarnConfiguration.DEFAULT_YARN_CROSS_PLATFORM_APPLICATION_CLASSPATH)));
            entries.addAll(List.of(cluster.getTrimmedStrings(
                    MRJobConfig.MAPREDUCE_APPLICATION_CLASSPATH,
                    MRJobConfig.DEFAULT_MAPREDUCE_CROSS_PLATFORM_APPLICATION_CLASSPATH)));
        }
        entries.addAll(List.of(CONF + "/" + MasterFiles.HADOOP_CONF, HERE + "/" + MasterFiles.TASKS));
        return String.join(SEPARATOR, entries);
    }

    /** A NodeManager runs {@code bash -c "COMMAND"}, so a word passes through double quotes and then a second shell. */
    static String quoted(String word) {
        return ("'" + word.replace("'", "'\\''") + "'").replaceAll("[\\\\$`\"]", "\\\\$0");
    }
}
