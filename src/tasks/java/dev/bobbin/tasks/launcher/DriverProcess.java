package dev.bobbin.tasks.launcher;

import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.protocol.DriverSpec;
import dev.bobbin.tasks.protocol.LocalSpark;
import java.io.File;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.Progressable;

/** The driver's JVM. It gets the cluster's jars and configuration, and nothing of the launcher's or the service's own. */
final class DriverProcess {
    private static final List<String> SERVICE_VARIABLES_KEPT =
            Arrays.asList("PATH", "HOME", "USER", "LANG", "LC_ALL", "TZ", "JAVA_HOME", "AWS_EC2_METADATA_DISABLED");
    /** The first holds the launcher's own tokens, which every job of the driver would inherit. */
    private static final List<String> CONTAINER_VARIABLES_DROPPED =
            Arrays.asList("HADOOP_TOKEN_FILE_LOCATION", "JDK_JAVA_OPTIONS");

    private static final long SAVE_SECONDS = 1;

    private final DriverFolder folder;
    private final DriverSpec spec;
    private final AttemptFolder attempt;

    DriverProcess(DriverFolder folder, DriverSpec spec, AttemptFolder attempt) {
        this.folder = folder;
        this.spec = spec;
        this.attempt = attempt;
    }

    /** Returns the exit code. An interrupt kills the driver. */
    int run(Progressable task) throws IOException, InterruptedException {
        Process process = command().start();
        // On YARN the whole output also goes to the container's log.
        OutputTail tail = new OutputTail(process.getInputStream(), spec.isLocal() ? null : System.out, attempt);
        try {
            while (!process.waitFor(SAVE_SECONDS, TimeUnit.SECONDS)) {
                task.progress();
                tail.save();
            }
            tail.awaitEnd();
            tail.save();
            return process.exitValue();
        } finally {
            Descendants.kill(process);
            process.destroyForcibly();
        }
    }

    private ProcessBuilder command() throws IOException {
        List<String> command = new ArrayList<>();
        Map<String, String> ofSpark = spec.spark().map(LocalSpark::environment).orElse(Collections.emptyMap());
        command.add(Paths.get(ofSpark.getOrDefault("JAVA_HOME", System.getProperty("java.home")), "bin", "java")
                .toString());
        command.add("-Xmx" + spec.heapMb() + "m");
        if (!spec.isLocal()) {
            command.addAll(AddressSpace.OPTIONS);
            // The other collectors keep tables, and a thread for each core of the node.
            command.add("-XX:+UseSerialGC");
        }
        if (spec.isSmall()) {
            command.add(QuickStart.FIRST_COMPILER_ONLY);
        }
        command.add("-Dfile.encoding=UTF-8");
        command.add("-Djava.io.tmpdir=" + folder.temp());
        if (!System.getProperty("java.specification.version").startsWith("1.")) {
            command.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
        }
        spec.spark().map(LocalSpark::jvmOptions).ifPresent(command::addAll);
        command.add(DriverMain.class.getName());
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.work().toFile()).redirectErrorStream(true);
        Map<String, String> environment = builder.environment();
        if (spec.isLocal()) {
            environment.keySet().retainAll(SERVICE_VARIABLES_KEPT);
        } else {
            environment.keySet().removeAll(CONTAINER_VARIABLES_DROPPED);
            environment.put(AddressSpace.ARENAS, "1");
            environment.put(
                    DriverMain.USER, UserGroupInformation.getCurrentUser().getShortUserName());
            if (UserGroupInformation.isSecurityEnabled()) {
                DriverTokens.writeTo(folder.tokens());
                environment.put(
                        UserGroupInformation.HADOOP_TOKEN_FILE_LOCATION,
                        folder.tokens().toString());
            }
        }
        ofSpark.forEach((name, value) ->
                environment.put(name, value.replace("{{PWD}}", folder.work().toString())));
        environment.put("HADOOP_CONF_DIR", folder.conf().toString());
        environment.put("CLASSPATH", classPath());
        return builder;
    }

    private String classPath() {
        Stream<String> hadoop = spec.isLocal()
                ? spec.localClassPath().stream()
                : Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));
        return Stream.concat(Stream.of(folder.conf().toString()), hadoop)
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
    }
}
