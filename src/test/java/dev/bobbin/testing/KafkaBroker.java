package dev.bobbin.testing;

import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.standalone.EmbeddedKafka;
import dev.bobbin.testing.ftp.TestCertificate;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.jboss.logmanager.LogContext;
import org.jboss.logmanager.formatters.PatternFormatter;
import org.jboss.logmanager.handlers.ConsoleHandler;
import org.testcontainers.kafka.KafkaContainer;

/** A real broker: in a JVM of its own, or from Testcontainers under the {@code docker} profile. */
public abstract class KafkaBroker implements AutoCloseable {
    private static KafkaBroker shared;

    /** The one broker of this JVM, started on first use. A test that stops it starts it again. */
    public static synchronized KafkaBroker shared() {
        if (shared == null) {
            shared = "container".equals(System.getProperty("test.kafka"))
                    ? new InContainer()
                    : new InProcess(JavaProcess.QUICK_START);
            shared.start();
        }
        return shared;
    }

    /** With the JVM's own compiler settings. */
    public static KafkaBroker forBenchmark() {
        KafkaBroker broker = new InProcess(List.of());
        broker.start();
        return broker;
    }

    /** With further settings, each as {@code name=value}. The tests' classes are on its class path. */
    public static KafkaBroker with(String... settings) {
        InProcess broker = new InProcess(JavaProcess.QUICK_START);
        broker.settings.addAll(List.of(settings));
        broker.start();
        return broker;
    }

    /** Also listens on {@code port} for TLS and SASL, where only ACLs let the user {@code bobbin} do anything. */
    public static KafkaBroker secured(int port, String password) throws IOException, GeneralSecurityException {
        InProcess broker = new InProcess(JavaProcess.QUICK_START);
        String controller = Ports.freeAddress();
        broker.settings.addAll(List.of(
                "listeners=PLAINTEXT://" + broker.address() + ",CONTROLLER://" + controller + ",SASL_SSL://127.0.0.1:"
                        + port,
                "controller.quorum.voters=1@" + controller,
                "listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
                "listener.name.sasl_ssl.sasl.enabled.mechanisms=PLAIN",
                "listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_bobbin=\""
                        + password + "\";",
                "ssl.keystore.type=PKCS12",
                "ssl.keystore.location=" + TestCertificate.shared().keyStore(),
                "ssl.keystore.password=" + TestCertificate.STORE_PASSWORD,
                "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users=User:ANONYMOUS"));
        broker.start();
        return broker;
    }

    /** On a {@link #secured} broker, lets the user {@code bobbin} use whatever has a name that starts so. */
    public void allowBobbin(String prefix) {
        KafkaClients kafka = new KafkaClients(Map.of("bootstrap.servers", address()));
        KafkaClients.get(kafka.admin()
                .createAcls(Stream.of(ResourceType.TOPIC, ResourceType.GROUP, ResourceType.TRANSACTIONAL_ID)
                        .map(type -> new AclBinding(
                                new ResourcePattern(type, prefix, PatternType.PREFIXED),
                                new AccessControlEntry("User:bobbin", "*", AclOperation.ALL, AclPermissionType.ALLOW)))
                        .toList())
                .all());
        kafka.close();
    }

    public abstract String address();

    /** Without warning. The data stays. */
    public abstract void stop();

    /** On the same address. Does nothing if it is running. */
    public abstract void start();

    @Override
    public abstract void close();

    /** The broker's own JVM. */
    public static final class Server {
        private Server() {}

        public static void main(String[] arguments) throws Exception {
            logToConsole();
            Map<String, String> overrides = Stream.of(arguments)
                    .skip(2)
                    .map(setting -> setting.split("=", 2))
                    .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
            try (EmbeddedKafka kafka =
                    new EmbeddedKafka(Path.of(arguments[0]), Integer.parseInt(arguments[1]), false, overrides)) {
                System.out.println("Serving on " + kafka.address());
                new CountDownLatch(1).await();
            }
        }

        /** On the service's class path, Kafka's log would wait for a Quarkus that never starts. */
        private static void logToConsole() {
            LogContext log = LogContext.getLogContext();
            log.getLogger("").setLevel(Level.WARNING);
            log.getLogger("org.apache.kafka.coordinator").setLevel(Level.INFO);
            log.getLogger("")
                    .setHandlers(
                            new Handler[] {new ConsoleHandler(new PatternFormatter("%d{HH:mm:ss.SSS} %p %s%e%n"))});
        }
    }

    private static final class InProcess extends KafkaBroker {
        private final Path folder = Installation.newFolder("kafka");
        private final int port = Ports.free();
        private final List<String> jvmOptions;
        private final List<String> settings = new ArrayList<>();
        private JavaProcess process;
        private int starts;

        InProcess(List<String> jvmOptions) {
            this.jvmOptions = jvmOptions;
        }

        @Override
        public String address() {
            return "127.0.0.1:" + port;
        }

        @Override
        public void stop() {
            process.kill();
        }

        @Override
        public void start() {
            if (process == null || !process.isAlive()) {
                process = JavaProcess.mainClass(System.getProperty("java.class.path"), Server.class.getName())
                        .jvmOptions(jvmOptions)
                        .jvmOptions("-Xmx1g", "-Djava.util.logging.config.file=src/test/resources/logging.properties")
                        .args(folder.resolve("data").toString(), String.valueOf(port))
                        .args(settings)
                        .start(folder.resolve("broker-" + ++starts + ".log"));
                process.awaitUntil(
                        "the broker serves",
                        Duration.ofMinutes(2),
                        () -> process.output().contains("Serving on"));
            }
        }

        @Override
        public void close() {
            process.close();
        }
    }

    /** It is paused rather than stopped, because a restarted container gets another port. */
    private static final class InContainer extends KafkaBroker {
        private final KafkaContainer container = new KafkaContainer("apache/kafka:4.1.2");
        private boolean paused;

        @Override
        public String address() {
            return container.getBootstrapServers();
        }

        @Override
        public void stop() {
            container
                    .getDockerClient()
                    .pauseContainerCmd(container.getContainerId())
                    .exec();
            paused = true;
        }

        @Override
        public void start() {
            if (paused) {
                container
                        .getDockerClient()
                        .unpauseContainerCmd(container.getContainerId())
                        .exec();
                paused = false;
            }
            container.start();
        }

        @Override
        public void close() {
            container.stop();
        }
    }
}
