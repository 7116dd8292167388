package dev.bobbin.health;

import dev.bobbin.cluster.files.Location;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Refuses ViewFs. It hides the atomic rename of the file system behind it, on which publishing rests. */
final class MountTables {
    private MountTables() {}

    /** It calls no server. */
    static List<Finding> among(Stream<Location> fileSystems, Configuration conf) {
        return fileSystems
                .distinct()
                .filter(root -> root.scheme().equals("viewfs")
                        || conf.get("fs." + root.scheme() + ".impl", "").matches(".*\\.View\\w*FileSystem\\w*\\s*"))
                .map(root -> Finding.problem(
                        HadoopChecks.FILE_SYSTEM,
                        root
                                + " is a ViewFs mount table, through which a result cannot be put in place atomically. Name the"
                                + " file systems behind it, as in hdfs://NAMESERVICE, in the allowed paths"
                                + (conf.get("fs.defaultFS", "").startsWith(root.scheme() + ":")
                                        ? " and in bobbin.hadoop.properties.\"fs.defaultFS\""
                                        : "")
                                + (root.scheme().equals("viewfs")
                                        ? "."
                                        : ", and set fs." + root.scheme() + ".impl there to that scheme's own class.")))
                .toList();
    }
}
