package dev.bobbin.testing;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Writes the configuration folder of a {@link HadoopCluster}. */
final class ClusterSite {
    /** YARN's web applications need it on Java 17. */
    static final String OPENS = "--add-opens=java.base/java.lang=ALL-UNNAMED";

    private static final String ANY_PORT = "127.0.0.1:0";
    private static final String QUEUES = "yarn.scheduler.capacity.";
    private static final String LOGGING = """
            log4j.rootLogger=INFO,console
            log4j.appender.console=org.apache.log4j.ConsoleAppender
            log4j.appender.console.layout=org.apache.log4j.PatternLayout
            log4j.appender.console.layout.ConversionPattern=%d{HH:mm:ss.SSS} %-5p [%c{1}] %m%n
            """;

    private final Map<String, String> values = new LinkedHashMap<>();

    private ClusterSite() {}

    /** Returns a configuration that holds all that was written. */
    static Configuration write(Path confDir, Path dataDir, Path jars, HadoopCluster.Options options)
            throws IOException {
        ClusterSite site = new ClusterSite();
        site.addHdfs(dataDir);
        site.addYarn(confDir + "," + jars.resolve("*"));
        site.addQueues();
        if (!options.stockTimings()) {
            site.addFastTimings();
        }
        site.values.putAll(options.properties());

        // The daemons refuse to start without these, and the HDFS jar has no web pages.
        for (String application : List.of("hdfs", "datanode", "static")) {
            Files.createDirectories(confDir.resolve("webapps").resolve(application));
        }
        Files.writeString(confDir.resolve("log4j.properties"), LOGGING);
        Configuration all = new Configuration();
        Map<String, Configuration> files = new HashMap<>();
        site.values.forEach((key, value) -> {
            files.computeIfAbsent(fileFor(key), name -> new Configuration(false))
                    .set(key, value);
            all.set(key, value);
        });
        for (Map.Entry<String, Configuration> file : files.entrySet()) {
            try (OutputStream out = Files.newOutputStream(confDir.resolve(file.getKey()))) {
                file.getValue().writeXml(out);
            }
        }
        return all;
    }

    private static String fileFor(String key) {
        if (key.startsWith(QUEUES)) {
            return "capacity-scheduler.xml";
        }
        if (key.startsWith("mapreduce.") || key.startsWith("yarn.app.mapreduce.")) {
            return "mapred-site.xml";
        }
        return key.startsWith("dfs.") ? "hdfs-site.xml" : key.startsWith("yarn.") ? "yarn-site.xml" : "core-site.xml";
    }

    private void addHdfs(Path dataDir) {
        values.put("fs.defaultFS", "hdfs://" + Ports.freeAddress());
        values.put("hadoop.tmp.dir", dataDir.toString());
        values.put("dfs.replication", "1");
        values.put("dfs.namenode.fs-limits.min-block-size", "0");
        values.put("dfs.namenode.safemode.extension", "0");
        values.put("dfs.datanode.hostname", "127.0.0.1");
        for (String server : List.of("namenode.http-", "datanode.", "datanode.http.", "datanode.ipc.")) {
            values.put("dfs." + server + "address", Ports.freeAddress());
        }
    }

    private void addYarn(String classpath) {
        for (String server : List.of("", "scheduler.", "resource-tracker.", "admin.", "webapp.")) {
            values.put("yarn.resourcemanager." + server + "address", Ports.freeAddress());
        }
        values.put("yarn.nodemanager.hostname", "127.0.0.1");
        values.put("yarn.nodemanager.localizer.address", ANY_PORT);
        values.put("yarn.nodemanager.aux-services", "mapreduce_shuffle");
        values.put("yarn.nodemanager.resource.memory-mb", "8192");
        values.put("yarn.nodemanager.vmem-check-enabled", "false");
        values.put("yarn.nodemanager.disk-health-checker.enable", "false");
        values.put("yarn.nodemanager.admin-env.AWS_EC2_METADATA_DISABLED", "true");
        values.put("yarn.application.classpath", classpath);
        values.put("mapreduce.application.classpath", classpath);
        values.put("mapreduce.framework.name", "yarn");
        values.put("mapreduce.shuffle.port", "0");
        // Nothing listens there: the cluster has no history server.
        values.put("mapreduce.jobhistory.address", Ports.freeAddress());
        values.put("mapreduce.jobhistory.webapp.address", Ports.freeAddress());
        values.put("yarn.app.mapreduce.am.admin-command-opts", OPENS);
    }

    private void addQueues() {
        values.put(QUEUES + "root.queues", "default,small");
        values.put(QUEUES + "maximum-am-resource-percent", "0.5");
        values.put(QUEUES + "root.default.capacity", "75");
        values.put(QUEUES + "root.default.user-limit-factor", "2");
        values.put(QUEUES + "root.small.capacity", "25");
        values.put(QUEUES + "root.small.maximum-capacity", "50");
        values.put(QUEUES + "root.small.user-limit-factor", "2");
    }

    private void addFastTimings() {
        values.put("dfs.heartbeat.interval", "1s");
        values.put("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "100");
        values.put("yarn.nodemanager.resourcemanager.connect.retry-interval.ms", "200");
        values.put("yarn.nodemanager.container-monitor.enabled", "false");
    }
}
