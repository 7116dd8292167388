package dev.bobbin.client;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.model.JobId;
import dev.bobbin.model.PropertiesText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "spark",
        description = "Run a Spark or PySpark application, with the flags of `spark-submit`.",
        customSynopsis = "bobbin spark [OPTIONS] FILE [ARGS...]",
        modelTransformer = JarCommand.OptionsEndAtJar.class,
        footer = {
            "",
            "Example:",
            "  bobbin spark --wait --executor-memory 2G --py-files /apps/lib.zip /apps/etl.py /raw /clean"
        })
public final class SparkCommand extends StartCommand {
    static final class Fields extends JobFields {
        @Parameters(
                index = "0",
                paramLabel = "FILE",
                description = "The jar or the .py file, as the service sees it. The options go before it.")
        @Nullable
        String file;

        @Parameters(index = "1..*", paramLabel = "ARGS", description = "The application's arguments.")
        List<String> args = new ArrayList<>();

        @Option(names = "--class", paramLabel = "CLASS", description = "The main class (default: the manifest's).")
        @Nullable
        String mainClass;

        @Option(
                names = "--jars",
                paramLabel = "JARS",
                split = ",",
                hideParamSyntax = true,
                description = "Libraries, with commas.")
        @Nullable
        List<String> libJars;

        @Option(
                names = "--py-files",
                paramLabel = "FILES",
                split = ",",
                hideParamSyntax = true,
                description = "Python modules: .py, .zip or .egg.")
        @Nullable
        List<String> pyFiles;

        @Option(
                names = "--files",
                paramLabel = "FILES",
                split = ",",
                hideParamSyntax = true,
                description = "Files for each container's working folder.")
        @Nullable
        List<String> files;

        @Option(
                names = "--archives",
                paramLabel = "FILES",
                split = ",",
                hideParamSyntax = true,
                description = "Archives to unpack there.")
        @Nullable
        List<String> archives;

        @Option(names = "--driver-memory", paramLabel = "SIZE", description = "The driver's heap, such as 2G.")
        @Nullable
        String driverMemory;

        @Option(names = "--driver-cores", paramLabel = "N", description = "The driver's cores.")
        @Nullable
        Integer driverCores;

        @Option(names = "--executor-memory", paramLabel = "SIZE", description = "Each executor's heap.")
        @Nullable
        String executorMemory;

        @Option(names = "--executor-cores", paramLabel = "N", description = "Each executor's cores.")
        @Nullable
        Integer executorCores;

        @Option(names = "--num-executors", paramLabel = "N", description = "How many executors to start.")
        @Nullable
        Integer numExecutors;
    }

    @CommandLine.Mixin
    Fields fields = new Fields();

    @Option(
            names = "--properties-file",
            paramLabel = "FILE",
            description = "A file on this machine with more of --conf.")
    @Nullable
    Path propertiesFile;

    /** The flags that stand for settings. The service says what it makes of each. */
    private final Map<String, String> flags = new LinkedHashMap<>();

    @Option(
            names = "--driver-java-options",
            paramLabel = "OPTIONS",
            description = "Sets spark.driver.extraJavaOptions.")
    void driverJavaOptions(String options) {
        flags.put("spark.driver.extraJavaOptions", options);
    }

    @Option(names = "--master", paramLabel = "yarn", description = "May be left out.")
    void master(String master) {
        flags.put("spark.master", master);
    }

    @Option(names = "--deploy-mode", paramLabel = "cluster", description = "May be left out.")
    void deployMode(String mode) {
        flags.put("spark.submit.deployMode", mode);
    }

    @Option(names = "--driver-class-path", hidden = true)
    void driverClassPath(String path) {
        flags.put("spark.driver.extraClassPath", path);
    }

    @Option(names = "--driver-library-path", hidden = true)
    void driverLibraryPath(String path) {
        flags.put("spark.driver.extraLibraryPath", path);
    }

    @Option(
            names = {"--packages", "--exclude-packages", "--repositories"},
            hidden = true)
    List<String> packages = new ArrayList<>();

    @Option(
            names = {"--principal", "--keytab", "--proxy-user"},
            hidden = true)
    List<String> identity = new ArrayList<>();

    @Option(names = "--verbose", hidden = true)
    boolean verbose;

    @Option(names = "-c", paramLabel = "KEY=VALUE", hidden = true)
    Map<String, String> shortConf = new LinkedHashMap<>();

    @Override
    byte[] request() {
        refuseUnless(
                identity.isEmpty(),
                "A job runs as its tenant's Hadoop user. Leave out --principal, --keytab and --proxy-user.");
        refuseUnless(
                packages.isEmpty(),
                "Bobbin downloads no packages. Leave out --packages, --exclude-packages and --repositories,"
                        + " upload the jars, and name them in --jars.");
        refuseUnless(
                flags.getOrDefault("spark.master", "yarn").matches("yarn(-cluster)?"),
                "Bobbin chooses where the job runs. Leave out --master.");
        refuseUnless(
                flags.getOrDefault("spark.submit.deployMode", "cluster").equals("cluster"),
                "The driver runs where the service starts it. Leave out --deploy-mode, and see the driver's output with"
                        + " `bobbin logs --follow`.");
        if (!waiting.wanted && fields.args.contains("--wait")) {
            err().println(
                            "Note: what follows the file goes to the application. To wait for the job, put --wait before the file.");
        }
        Map<String, String> conf = fromPropertiesFile();
        conf.putAll(shortConf);
        conf.putAll(requireNonNullElse(fields.conf, Map.of()));
        conf.putAll(flags);
        if (fields.name != null) {
            conf.put("spark.app.name", fields.name);
            // To spark-submit it is a title, which may be any text.
            fields.name = JobId.isName(fields.name) ? fields.name : null;
        }
        String queue = conf.remove("spark.yarn.queue");
        fields.queue = fields.queue == null ? queue : fields.queue;
        fields.conf = conf.isEmpty() ? null : conf;
        return fields.request("spark");
    }

    private static void refuseUnless(boolean holds, String remedy) {
        if (!holds) {
            throw ClientFailure.usage(remedy);
        }
    }

    private Map<String, String> fromPropertiesFile() {
        Map<String, String> conf = new TreeMap<>();
        if (propertiesFile != null) {
            try {
                conf.putAll(PropertiesText.parse(Files.readAllBytes(propertiesFile)));
            } catch (IOException | IllegalArgumentException e) {
                throw ClientFailure.usage("--properties-file " + propertiesFile + " cannot be read: " + e + ".");
            }
        }
        return conf;
    }
}
