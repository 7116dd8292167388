package dev.bobbin.cluster.yarn;

import java.util.Locale;

/** The jars that Bobbin ships to the cluster. The build puts each among the service's resources. */
public enum TaskLibrary {
    /** Bobbin's task code: every job has it. */
    TASKS,
    /** The dictionaries of the {@code chinese} tokenizer. */
    CHINESE,
    /** ICU, for the {@code unicode} tokenizer. */
    UNICODE,
    /** The FTP and SFTP clients. */
    FTP,
    /** S3A and the AWS SDK, for nodes that lack them. */
    S3,
    /** The classes of Hadoop that the build has mended for new Java, for a driver that runs without a cluster. */
    IDENTITY,
    /** What Hadoop logs through, for a driver that runs without a cluster. */
    LOGGING;

    public String fileName() {
        return "bobbin-" + name().toLowerCase(Locale.ROOT) + ".jar";
    }
}
