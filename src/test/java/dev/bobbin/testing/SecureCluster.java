package dev.bobbin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** HDFS and YARN with Kerberos, ACLs, and a standby for the NameNode and the ResourceManager. Only its own processes log in. */
public final class SecureCluster implements AutoCloseable {
    public static final String SERVICE_PRINCIPAL = "bobbin@EXAMPLE.COM";
    /** The life of the service's tickets. */
    public static final Duration TICKET_LIFE = Duration.ofSeconds(20);

    private static final String DAEMONS = "hadoop/localhost@EXAMPLE.COM";
    private static final String NAME_NODE = "hdfs.server.namenode.NameNode";
    private static final Duration LIMIT = Duration.ofMinutes(3);

    private final Path dir = Installation.newFolder("secure");
    private final Path jars = HadoopJars.of(HadoopJars.USUAL_RELEASE);
    private final int kdcPort = Ports.free();
    private final Path krb5 = krb5Conf("krb5.conf", Duration.ofHours(1));
    private final Map<String, JavaProcess> processes = new LinkedHashMap<>();
    private int commands;

    public SecureCluster() throws IOException {
        ClusterSite.write(confDir(), dir.resolve("data"), jars, HadoopCluster.Options.FAST.withProperties(site()));
        Path settings = Files.write(
                dir.resolve("kdc.properties"),
                List.of("kdc.bind.address=127.0.0.1", "kdc.port=" + kdcPort, "min.ticket.lifetime=1"));
        start(
                "kdc",
                "minikdc.MiniKdc",
                dir.resolve("conf").toString(),
                settings.toString(),
                keytab().toString(),
                "hadoop/localhost",
                "HTTP/localhost",
                "HTTP/127.0.0.1",
                "bobbin");
        awaitOutput("kdc", "MiniKdc Running");

        for (String id : List.of("rm1", "rm2")) {
            start(id, "yarn.server.resourcemanager.ResourceManager", "-Dyarn.resourcemanager.ha.id=" + id);
        }
        run(NAME_NODE, nameNode("nn1", "-format", "-nonInteractive"));
        FileUtils.copyDirectory(
                dir.resolve("data/nn1").toFile(), dir.resolve("data/nn2").toFile());
        List.of("nn1", "nn2").forEach(id -> start(id, NAME_NODE, nameNode(id)));
        start("datanode", "hdfs.server.datanode.DataNode");
        start(
                "nodemanager",
                "yarn.server.nodemanager.NodeManager",
                "-Dyarn.nodemanager.webapp.address=" + Ports.freeAddress(),
                "-Dyarn.nodemanager.local-dirs=" + dir.resolve("node"),
                "-Dyarn.nodemanager.log-dirs=" + dir.resolve("logs/containers"));
        awaitOutput("rm1", "Web app cluster started");
        activate("rm1", "nn1");
        awaitOutput("rm1", "registered with capability");
        awaitOutput("nn1", "processReport");
        fs("-Dfs.permissions.umask-mode=000", "-mkdir", "/user");
    }

    public Path confDir() {
        return dir.resolve("conf");
    }

    public Path keytab() {
        return dir.resolve("all.keytab");
    }

    public Path krb5ConfOfTheService() throws IOException {
        return krb5Conf("service-krb5.conf", TICKET_LIFE);
    }

    /** The daemons' and the containers' logs, and the containers' own folders, which are kept. */
    public List<Path> logsAndContainerFiles() {
        return List.of(dir.resolve("logs"), dir.resolve("node"));
    }

    public String nodeManagersOutput() {
        return processes.get("nodemanager").output();
    }

    /** As {@code hadoop fs}, as the superuser. */
    public String fs(String... args) {
        return run("fs.FsShell", args);
    }

    /** SIGKILL for both active daemons. */
    public void failOver() {
        processes.get("nn1").kill();
        processes.get("rm1").kill();
        activate("rm2", "nn2");
    }

    @Override
    public void close() {
        processes.values().forEach(JavaProcess::close);
    }

    private void activate(String resourceManager, String nameNode) {
        awaitOutput(nameNode, "Starting services required for standby state");
        run("hdfs.tools.DFSHAAdmin", "-transitionToActive", "--forceactive", nameNode);
        run("yarn.client.cli.RMAdminCLI", "-transitionToActive", "--forceactive", resourceManager);
    }

    private String[] nameNode(String id, String... args) {
        return Stream.concat(
                        Stream.of(
                                "-Ddfs.ha.namenode.id=" + id,
                                "-Ddfs.namenode.name.dir="
                                        + dir.resolve("data/" + id).toUri()),
                        Stream.of(args))
                .toArray(String[]::new);
    }

    private void awaitOutput(String name, String text) {
        JavaProcess process = processes.get(name);
        process.awaitUntil(
                name + " says: " + text, LIMIT, () -> process.output().contains(text));
    }

    private String run(String mainClass, String... args) {
        JavaProcess process = start("command-" + ++commands, mainClass, args);
        assertThat(process.awaitExit(LIMIT)).as(process::output).isZero();
        return process.output();
    }

    private JavaProcess start(String name, String mainClass, String... args) {
        JavaProcess process = JavaProcess.mainClass(
                        confDir() + File.pathSeparator + jars.resolve("*"), "org.apache.hadoop." + mainClass)
                .jvmOptions(JavaProcess.QUICK_START)
                .jvmOptions(ClusterSite.OPENS, "-Xmx512m", "-Djava.security.krb5.conf=" + krb5)
                .env(Map.of("HADOOP_HOME", dir.toString(), "KRB5PRINCIPAL", DAEMONS, "KRB5KEYTAB", keytab().toString()))
                .args(args)
                .start(dir.resolve("logs/" + name + ".log"));
        processes.put(name, process);
        return process;
    }

    private Path krb5Conf(String name, Duration ticketLife) throws IOException {
        return Files.writeString(dir.resolve(name), """
                [libdefaults]
                default_realm = EXAMPLE.COM
                udp_preference_limit = 1
                dns_lookup_kdc = false
                dns_canonicalize_hostname = false
                ticket_lifetime = %ds
                [realms]
                EXAMPLE.COM = {
                  kdc = 127.0.0.1:%d
                }
                """.formatted(ticketLife.toSeconds(), kdcPort));
    }

    private Map<String, String> site() {
        Map<String, String> site = new HashMap<>();
        addKerberos(site);
        site.put("fs.defaultFS", "hdfs://pair");
        site.put("dfs.nameservices", "pair");
        site.put("dfs.ha.namenodes.pair", "nn1,nn2");
        site.put(
                "dfs.namenode.shared.edits.dir",
                dir.resolve("data/edits").toUri().toString());
        site.put(
                "dfs.client.failover.proxy.provider.pair",
                "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
        site.put("dfs.client.failover.sleep.max.millis", "2000");
        site.put("yarn.resourcemanager.ha.enabled", "true");
        site.put("yarn.resourcemanager.ha.automatic-failover.enabled", "false");
        site.put("yarn.resourcemanager.ha.rm-ids", "rm1,rm2");
        site.put("yarn.resourcemanager.cluster-id", "pair");
        site.put("yarn.resourcemanager.recovery.enabled", "true");
        site.put(
                "yarn.resourcemanager.fs.state-store.uri",
                dir.resolve("data/rm-state").toUri().toString());
        site.put("yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", "500");
        site.put("yarn.resourcemanager.connect.retry-interval.ms", "300");
        site.put("yarn.app.mapreduce.am.staging-dir", "/user");
        site.put("yarn.nodemanager.delete.debug-delay-sec", "3600");
        site.put("ipc.client.connect.retry.interval", "200");
        for (int i = 1; i <= 2; i++) {
            site.put("dfs.namenode.rpc-address.pair.nn" + i, Ports.freeAddress());
            site.put("dfs.namenode.http-address.pair.nn" + i, Ports.freeAddress());
            for (String server : List.of("", "scheduler.", "resource-tracker.", "admin.", "webapp.")) {
                site.put("yarn.resourcemanager." + server + "address.rm" + i, Ports.freeAddress());
            }
        }
        return site;
    }

    private void addKerberos(Map<String, String> site) {
        site.put("hadoop.security.authentication", "kerberos");
        site.put("hadoop.user.group.static.mapping.overrides", "hadoop=;bobbin=;alice=;bob=;carol=");
        site.put("hadoop.proxyuser.bobbin.users", "alice,bob");
        site.put("hadoop.proxyuser.bobbin.hosts", "127.0.0.1");
        site.put("ignore.secure.ports.for.testing", "true");
        site.put("dfs.block.access.token.enable", "true");
        site.put("dfs.data.transfer.protection", "authentication");
        site.put("dfs.web.authentication.kerberos.principal", "HTTP/localhost@EXAMPLE.COM");
        site.put("dfs.web.authentication.kerberos.keytab", keytab().toString());
        for (String daemon : List.of("dfs.namenode.", "dfs.datanode.")) {
            site.put(daemon + "kerberos.principal", DAEMONS);
            site.put(daemon + "keytab.file", keytab().toString());
        }
        for (String daemon : List.of("yarn.resourcemanager.", "yarn.nodemanager.")) {
            site.put(daemon + "principal", DAEMONS);
            site.put(daemon + "keytab", keytab().toString());
        }
        site.put("hadoop.http.filter.initializers", "org.apache.hadoop.security.AuthenticationFilterInitializer");
        site.put("hadoop.http.authentication.type", "kerberos");
        site.put("hadoop.http.authentication.kerberos.principal", "*");
        site.put("hadoop.http.authentication.kerberos.keytab", keytab().toString());
        site.put("yarn.acl.enable", "true");
        site.put("yarn.admin.acl", "hadoop");
        site.put("yarn.scheduler.capacity.root.acl_administer_queue", "hadoop");
        site.put("yarn.nodemanager.admin-env.JAVA_TOOL_OPTIONS", "-Djava.security.krb5.conf=" + krb5);
    }
}
