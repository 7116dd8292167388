package dev.bobbin.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.DatanodeReportType;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** HDFS and YARN on loopback: each daemon in a JVM of its own, with Hadoop's class path and no history server. */
public final class HadoopCluster implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(3);
    private static final String NAME_NODE = "hdfs.server.namenode.NameNode";

    private static HadoopCluster shared;

    /**
     * How a cluster differs from the shared one.
     *
     * @param stockTimings Hadoop's own heartbeats and the JVM's own compiler settings, for benchmarks
     * @param properties added to the cluster's files, for daemons and clients alike
     */
    public record Options(boolean stockTimings, int nodeManagers, Map<String, String> properties, String release) {
        public static final Options FAST = new Options(false, 1, Map.of(), HadoopJars.USUAL_RELEASE);
        public static final Options STOCK = new Options(true, 1, Map.of(), HadoopJars.USUAL_RELEASE);

        public Options withNodeManagers(int count) {
            return new Options(stockTimings, count, properties, release);
        }

        public Options withProperties(Map<String, String> extra) {
            return new Options(stockTimings, nodeManagers, extra, release);
        }

        public Options withRelease(String version) {
            return new Options(stockTimings, nodeManagers, properties, version);
        }
    }

    private final Path dir;
    private final Options options;
    private final Path jars;
    private final Configuration conf;
    private final DistributedFileSystem fileSystem;
    private final List<JavaProcess> workers = new ArrayList<>();
    private JavaProcess nameNode;
    private JavaProcess resourceManager;

    private HadoopCluster(Path dir, Options options) throws IOException {
        this.dir = dir;
        this.options = options;
        this.jars = HadoopJars.of(options.release());
        this.conf = ClusterSite.write(confDir(), dir.resolve("data"), jars, options);
        this.fileSystem = (DistributedFileSystem) FileSystem.newInstance(conf);
    }

    /** The one cluster of this JVM, started on first use. A test that stops a daemon starts it again. */
    public static synchronized HadoopCluster shared() {
        if (shared == null) {
            try {
                shared = start(ServerFiles.newFolder("cluster"), Options.FAST);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    /** Starts a cluster that keeps its configuration, data and logs in a new or empty folder. */
    public static HadoopCluster start(Path dir, Options options) throws IOException {
        HadoopCluster cluster = new HadoopCluster(dir.toAbsolutePath(), options);
        try {
            cluster.startAll();
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
        return cluster;
    }

    public Path confDir() {
        return dir.resolve("conf");
    }

    /** A new client configuration. */
    public Configuration conf() {
        return new YarnConfiguration(conf);
    }

    /** Closed with the cluster. */
    public FileSystem fileSystem() {
        return fileSystem;
    }

    /** The configuration folder and Hadoop's jars, the examples and DistCp included, for {@code java -cp}. */
    public String classpath() {
        return confDir() + File.pathSeparator + jars.resolve("*");
    }

    /** A JVM such as {@code hadoop CLASS} would start. */
    public JavaProcess.Builder command(String mainClass) {
        return JavaProcess.mainClass(classpath(), mainClass)
                .jvmOptions(ClusterSite.OPENS)
                .env("HADOOP_HOME", dir.toString());
    }

    /** SIGKILL. There is no recovery: the next ResourceManager knows no application. */
    public void stopResourceManager() {
        resourceManager.kill();
    }

    /** Returns once every NodeManager has registered. Does nothing if it is running. */
    public void startResourceManager() {
        launchResourceManager();
        awaitYarn();
    }

    /** SIGKILL. */
    public void stopNameNode() {
        nameNode.kill();
    }

    /** Returns once files can be written. Does nothing if it is running. */
    public void startNameNode() {
        launchNameNode();
        awaitHdfs();
    }

    /** It has made its folders when this returns. */
    public void startHistoryServer(String user) {
        JavaProcess server = command("org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer")
                .jvmOptions(JavaProcess.QUICK_START)
                .env("HADOOP_USER_NAME", user)
                .args("-Dmapreduce.jobhistory.admin.address=" + Ports.freeAddress())
                .start(dir.resolve("logs/historyserver.log"));
        workers.add(server);
        server.awaitUntil(
                "the history server listens",
                START_LIMIT,
                () -> Ports.isListening(conf.getSocketAddr("mapreduce.jobhistory.address", null, 0)
                        .getPort()));
    }

    @Override
    public void close() throws IOException {
        Stream.concat(workers.stream(), Stream.of(resourceManager, nameNode))
                .filter(Objects::nonNull)
                .forEach(JavaProcess::close);
        fileSystem.close();
    }

    private void startAll() {
        launchResourceManager();
        JavaProcess format = daemon(NAME_NODE, "format", "-format", "-nonInteractive");
        if (format.awaitExit(START_LIMIT) != 0) {
            throw new IllegalStateException("Could not format HDFS:\n" + format.output());
        }
        launchNameNode();
        workers.add(daemon("hdfs.server.datanode.DataNode", "datanode"));
        for (int node = 1; node <= options.nodeManagers(); node++) {
            workers.add(daemon(
                    "yarn.server.nodemanager.NodeManager",
                    "nodemanager-" + node,
                    "-Dyarn.nodemanager.webapp.address=" + Ports.freeAddress(),
                    "-Dyarn.nodemanager.local-dirs=" + dir.resolve("data/node-" + node),
                    "-Dyarn.nodemanager.log-dirs=" + dir.resolve("logs/containers-" + node)));
        }
        awaitHdfs();
        awaitYarn();
    }

    private void launchNameNode() {
        if (nameNode == null || !nameNode.isAlive()) {
            nameNode = daemon(NAME_NODE, "namenode");
        }
    }

    private void launchResourceManager() {
        if (resourceManager == null || !resourceManager.isAlive()) {
            resourceManager = daemon("yarn.server.resourcemanager.ResourceManager", "resourcemanager");
        }
    }

    private JavaProcess daemon(String mainClass, String name, String... args) {
        return command("org.apache.hadoop." + mainClass)
                .jvmOptions("-Xmx1g")
                .jvmOptions(options.stockTimings() ? List.of() : JavaProcess.QUICK_START)
                .args("-Dipc.client.connect.retry.interval=200")
                .args(args)
                .start(dir.resolve("logs").resolve(name + ".log"));
    }

    private void awaitHdfs() {
        nameNode.awaitUntil(
                "HDFS takes writes",
                START_LIMIT,
                () -> Ports.isListening(fileSystem.getUri().getPort())
                        && Stream.of(fileSystem.getDataNodeStats(DatanodeReportType.LIVE))
                                .anyMatch(node -> node.getRemaining() > 0)
                        && !fileSystem.setSafeMode(SafeModeAction.GET));
    }

    private void awaitYarn() {
        Configuration impatient = conf();
        impatient.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 100);
        impatient.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 100);
        try (YarnClient yarn = YarnClient.createYarnClient()) {
            yarn.init(impatient);
            yarn.start();
            resourceManager.awaitUntil(
                    "the NodeManagers register",
                    START_LIMIT,
                    () -> yarn.getNodeReports(NodeState.RUNNING).size() == options.nodeManagers());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
