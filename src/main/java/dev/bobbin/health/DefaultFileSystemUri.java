package dev.bobbin.health;

import dev.bobbin.model.Texts;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Checks {@code fs.defaultFS} without calling the file system. Hadoop reports all of these as an unknown host. */
final class DefaultFileSystemUri {
    private static final String SUBJECT = "Default file system";

    private DefaultFileSystemUri() {}

    static Finding check(Configuration conf) {
        String value = conf.getTrimmed(FileSystem.FS_DEFAULT_NAME_KEY, "");
        String found = "fs.defaultFS in core-site.xml is " + Texts.quote(value) + ", ";
        return problem(value, conf)
                .map(problem -> Finding.problem(SUBJECT, found + problem))
                // A host that is away can lose its name, as a pod does.
                .or(() -> unknownHost(URI.create(value), conf).map(problem -> Finding.outage(SUBJECT, found + problem)))
                .orElseGet(() -> Finding.ok(SUBJECT, value));
    }

    private static Optional<String> problem(String value, Configuration conf) {
        String example = " Write it as hdfs://HOST:8020, or as hdfs://NAMESERVICE for high availability.";
        URI uri;
        try {
            uri = new URI(value);
        } catch (URISyntaxException e) {
            return Optional.of("which is not a URI (" + e.getReason() + ")." + example);
        }
        if (uri.getScheme() == null || uri.isOpaque()) {
            return Optional.of("which has no scheme." + example);
        }
        if (uri.getScheme().equals("file")) {
            return Optional.of("which the cluster's nodes cannot share." + example);
        }
        if (!uri.getScheme().equals("hdfs")) {
            return Optional.empty();
        }
        if (uri.getHost() == null) {
            return Optional.of("which has no valid host name (an underscore is not allowed in one)." + example);
        }
        return isNameService(uri, conf) ? nameServiceProblem(uri, conf) : Optional.empty();
    }

    private static boolean isNameService(URI uri, Configuration conf) {
        return conf.getTrimmedStringCollection("dfs.nameservices").contains(uri.getHost());
    }

    private static Optional<String> unknownHost(URI uri, Configuration conf) {
        if (!uri.getScheme().equals("hdfs") || isNameService(uri, conf)) {
            return Optional.empty();
        }
        String host = uri.getHost();
        try {
            var unused = InetAddress.getByName(host);
            return Optional.empty();
        } catch (UnknownHostException e) {
            return Optional.of(
                    "but " + host + " is not a known host, nor a name service in dfs.nameservices. Correct it,"
                            + " or add the cluster's hdfs-site.xml to the configuration folder.");
        }
    }

    private static Optional<String> nameServiceProblem(URI uri, Configuration conf) {
        String service = uri.getHost();
        if (uri.getPort() > 0 && uri.getPort() != 8020) {
            return Optional.of(
                    "but " + service + " is a name service, which has no port. Write hdfs://" + service + ".");
        }
        String nameNodes = "dfs.ha.namenodes." + service;
        List<String> needed = new ArrayList<>(List.of(nameNodes, "dfs.client.failover.proxy.provider." + service));
        conf.getTrimmedStringCollection(nameNodes)
                .forEach(node -> needed.add("dfs.namenode.rpc-address." + service + "." + node));
        List<String> missing = needed.stream()
                .filter(key -> conf.getTrimmed(key, "").isEmpty())
                .toList();
        // A federated name service with one NameNode is named after its host, and needs none of them.
        boolean single = conf.get("dfs.namenode.rpc-address." + service) != null;
        return missing.isEmpty() || single
                ? Optional.empty()
                : Optional.of("a name service, but hdfs-site.xml does not set " + String.join(" or ", missing)
                        + ". Copy the cluster's hdfs-site.xml.");
    }
}
