package dev.bobbin.tasks.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.protocol.Artifact;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tasks.protocol.DriverSpec;
import dev.bobbin.tasks.protocol.Fields;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;

/** The driver's part of the local disk: its working folder with the user's files, and Bobbin's files beside that. */
final class DriverFolder {
    @SuppressWarnings("StringConcatToTextBlock") // Java 8.
    private static final String LOGGING = String.join(
            "\n",
            "log4j.rootLogger=INFO,console",
            "log4j.appender.console=org.apache.log4j.ConsoleAppender",
            "log4j.appender.console.target=System.err",
            "log4j.appender.console.layout=org.apache.log4j.PatternLayout",
            "log4j.appender.console.layout.ConversionPattern=%d{ISO8601} %p %c{2}: %m%n",
            "log4j.logger.org.apache.hadoop.util.NativeCodeLoader=ERROR");

    private final Path root;

    DriverFolder(Path root) {
        this.root = root;
    }

    /** As the driver's JVM sees it. */
    static DriverFolder current() {
        return new DriverFolder(requireNonNull(Paths.get("").toAbsolutePath().getParent()));
    }

    Path work() {
        return root.resolve("work");
    }

    /** First on the class path, so that it shadows the node's own files. */
    Path conf() {
        return root.resolve("conf");
    }

    Path tokens() {
        return root.resolve("tokens");
    }

    Path temp() {
        return root.resolve("tmp");
    }

    Path fileOf(Artifact artifact) {
        return work().resolve(artifact.name());
    }

    void prepare(DriverSpec spec, byte[] site) throws IOException {
        Files.createDirectories(work());
        Files.createDirectories(temp());
        Path services = Files.createDirectories(conf().resolve("META-INF/services"));
        Files.write(
                services.resolve(ClientProtocolProvider.class.getName()),
                DriverRunners.class.getName().getBytes(UTF_8));
        // Each of them, because Hadoop loads defaults between them.
        for (String part : Arrays.asList("core", "hdfs", "yarn", "mapred")) {
            Files.write(conf().resolve(part + "-site.xml"), site);
        }
        Files.write(conf().resolve("log4j.properties"), LOGGING.getBytes(UTF_8));
        Files.write(root.resolve(DriverSpec.FILE), spec.fields().toBytes());
        List<Artifact> artifacts = spec.artifacts();
        for (int i = 0; i < artifacts.size(); i++) {
            Artifact artifact = artifacts.get(i);
            Path source = spec.isLocal() ? Paths.get(artifact.cached().getPath()) : Paths.get(Artifact.launcherName(i));
            if (artifact.kind().isArchive()) {
                Archives.unpack(
                        source.toRealPath().toFile(), artifact, fileOf(artifact).toFile());
            } else {
                Files.createSymbolicLink(fileOf(artifact), source.toRealPath());
            }
        }
    }

    DriverSpec spec() throws IOException {
        return new DriverSpec(Fields.parse(Files.readAllBytes(root.resolve(DriverSpec.FILE))));
    }

    Fields report() throws IOException {
        Path file = root.resolve(DriverReport.FILE);
        return Files.exists(file) ? Fields.parse(Files.readAllBytes(file)) : new Fields();
    }

    /** From the driver's JVM, at once: its code may exit at any moment. */
    void addToReport(UnaryOperator<Fields> addition) throws IOException {
        synchronized (DriverFolder.class) {
            Files.write(
                    root.resolve(DriverReport.FILE), addition.apply(report()).toBytes());
        }
    }
}
