package dev.bobbin.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** An earlier release of Kafka with its own ZooKeeper, from the jars that a folder in {@code src/test/servers} lists. */
public final class ZooKeeperBroker extends KafkaBroker {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String LOGGING = """
            log4j.rootLogger=INFO,out
            log4j.appender.out=org.apache.log4j.ConsoleAppender
            log4j.appender.out.layout=org.apache.log4j.SimpleLayout
            """;

    private final Path folder = Installation.newFolder("kafka");
    private final int port = Ports.free();
    private final Path settings;
    private final JavaProcess zooKeeper;
    private String release;
    private JavaProcess broker;
    private int starts;

    public ZooKeeperBroker(String release) throws IOException {
        this.release = release;
        int zooKeeperPort = Ports.free();
        Files.writeString(folder.resolve("log4j.properties"), LOGGING);
        Path zooKeeperSettings = Files.writeString(folder.resolve("zoo.cfg"), """
                dataDir=%s/zookeeper
                clientPortAddress=127.0.0.1
                clientPort=%d
                admin.enableServer=false
                """.formatted(folder, zooKeeperPort));
        // One broker cannot hold three copies, and fifty partitions would take it seconds to create.
        settings =
                Files.writeString(folder.resolve("server.properties"), """
                listeners=PLAINTEXT://%s
                log.dirs=%s/data
                zookeeper.connect=127.0.0.1:%d
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                """.formatted(address(), folder, zooKeeperPort));
        zooKeeper = launch("org.apache.zookeeper.server.ZooKeeperServerMain", zooKeeperSettings, "zookeeper");
        zooKeeper.awaitUntil("ZooKeeper listens", PATIENCE, () -> Ports.isListening(zooKeeperPort));
        start();
    }

    /** Stops the broker in good order, and starts a later release on its data. */
    public void upgradeTo(String laterRelease) {
        broker.signal("TERM");
        broker.awaitExit(PATIENCE);
        release = laterRelease;
        start();
    }

    @Override
    public String address() {
        return "127.0.0.1:" + port;
    }

    @Override
    public void stop() {
        broker.kill();
    }

    @Override
    public void start() {
        if (broker == null || !broker.isAlive()) {
            broker = launch("kafka.Kafka", settings, "broker-" + ++starts);
            broker.awaitUntil(
                    "the broker serves", PATIENCE, () -> broker.output().contains("] started"));
        }
    }

    private JavaProcess launch(String mainClass, Path file, String name) {
        try {
            return JavaProcess.mainClass(ServerFiles.jars(release).resolve("*").toString(), mainClass)
                    .jvmOptions(JavaProcess.QUICK_START)
                    .jvmOptions(
                            "-Xmx512m",
                            "-Dlog4j.configuration="
                                    + folder.resolve("log4j.properties").toUri())
                    .args(file.toString())
                    .start(folder.resolve(name + ".log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        broker.close();
        zooKeeper.close();
    }
}
