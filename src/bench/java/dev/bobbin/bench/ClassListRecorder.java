package dev.bobbin.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.service.Jobs;
import dev.bobbin.tasks.launcher.ClassList;
import dev.bobbin.tasks.launcher.DriverMain;
import dev.bobbin.tasks.master.HeadlessMaster;
import dev.bobbin.testing.HadoopJars;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.mapreduce.MRJobConfig;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "class-lists",
        description = "Records anew which classes masters and drivers preload. The cluster must be on this machine.")
final class ClassListRecorder implements Callable<Integer> {
    private static final Path LISTS = Path.of("src/tasks/resources/dev/bobbin/tasks/launcher");
    /** Leaves out Bobbin's own classes, generated ones, and those in the JDK's archive, which load at once. */
    private static final Pattern LOADED =
            Pattern.compile("^(?!dev\\.bobbin\\.)(\\S+) source: (file|jrt):", Pattern.MULTILINE);

    @Mixin
    Stack stack;

    private Installation bobbin;
    private Path logs;

    @Override
    public Integer call() throws Exception {
        try (Stack closing = stack) {
            logs = ServerFiles.newFolder("class-lists").toAbsolutePath();
            String scratch = stack.scratch().toString();
            String bucket = S3Server.shared().newBucket();
            stack.override(S3Server.shared().properties());
            bobbin = stack.installation()
                    .set("bobbin.jars.allowed", scratch + "/apps")
                    .set("bobbin.paths.also-allowed", bucket)
                    // With one processor nothing is preloaded, so only what is used is recorded.
                    .setInHadoop(
                            MRJobConfig.MR_AM_ADMIN_USER_ENV + ".JAVA_TOOL_OPTIONS",
                            "-XX:ActiveProcessorCount=1 -Xlog:class+load:file=" + logs + "/%p.log:none");
            S3Server.shared().properties().forEach(bobbin::setInHadoop);
            bobbin.start();

            Set<String> master = count(scratch);
            Set<String> s3 = count(bucket);
            s3.removeAll(master);
            Files.write(LISTS.resolve(ClassList.MASTER.fileName()), master);
            Files.write(LISTS.resolve(ClassList.S3.fileName()), s3);
            Files.write(LISTS.resolve(ClassList.DRIVER.fileName()), example(scratch));
        }
        return 0;
    }

    private Set<String> count(String folder) throws IOException {
        write(folder + "/input.txt", Jobs.TEXT.getBytes(UTF_8));
        return loadedBy(
                HeadlessMaster.class,
                Map.of(
                        "type",
                        "wordcount",
                        "engine",
                        "yarn",
                        "inputPaths",
                        List.of(folder + "/input.txt"),
                        "outputPath",
                        folder + "/counts"));
    }

    private Set<String> example(String folder) throws IOException {
        String release = HadoopJars.USUAL_RELEASE;
        write(
                folder + "/apps/examples.jar",
                Files.readAllBytes(HadoopJars.of(release).resolve("hadoop-mapreduce-examples-" + release + ".jar")));
        return loadedBy(
                DriverMain.class,
                Map.of(
                        "type",
                        "jar",
                        "jar",
                        folder + "/apps/examples.jar",
                        "args",
                        List.of("wordcount", folder + "/input.txt", folder + "/example")));
    }

    /** In the order of their loading, in the JVM that ran this main class for the request. */
    private Set<String> loadedBy(Class<?> main, Map<String, Object> fields) throws IOException {
        FileUtils.cleanDirectory(logs.toFile());
        Map<String, Object> request = new HashMap<>(fields);
        request.put("requestId", UUID.randomUUID().toString());
        assertThat(bobbin.run(request).get("status").asText()).isEqualTo("SUCCEEDED");
        stack.awaitNoContainers();
        Set<String> names = new LinkedHashSet<>();
        try (Stream<Path> files = Files.list(logs)) {
            for (Path file : files.toList()) {
                String log = Files.readString(file);
                if (log.contains("\n" + main.getName() + " ")) {
                    LOADED.matcher(log).results().forEach(line -> names.add(line.group(1)));
                }
            }
        }
        assertThat(names).as("the classes of %s in %s", main, logs).isNotEmpty();
        return names;
    }

    private void write(String path, byte[] content) throws IOException {
        org.apache.hadoop.fs.Path file = new org.apache.hadoop.fs.Path(path);
        try (OutputStream out = file.getFileSystem(stack.conf()).create(file)) {
            out.write(content);
        }
    }
}
