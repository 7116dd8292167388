package dev.bobbin.health;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.HadoopSettings;
import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.engine.Diagnosis;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Checks the Hadoop configuration, the file system and YARN. */
final class HadoopChecks {
    static final String CONFIGURATION = "Hadoop configuration";
    static final String FILE_SYSTEM = "File system";
    static final String YARN = "YARN";

    /** A router picks a sub-cluster at random for each id, so even two are all but sure to show in this many. */
    private static final int IDS_TO_COMPARE = 20;

    private final Hadoop hadoop;
    private final ResourceManager yarn;

    HadoopChecks(Hadoop hadoop, ResourceManager yarn) {
        this.hadoop = hadoop;
        this.yarn = yarn;
    }

    static Finding folder(HadoopSettings settings) {
        String remedy =
                " Set HADOOP_CONF_DIR or bobbin.hadoop.conf-dir to the folder with the cluster's *-site.xml files.";
        if (settings.confDir().isEmpty()) {
            return Finding.problem(CONFIGURATION, "There is none." + remedy);
        }
        File folder = new File(settings.confDir().get());
        return new File(folder, "core-site.xml").canRead()
                ? Finding.ok(CONFIGURATION, folder.getAbsolutePath())
                : Finding.problem(CONFIGURATION, folder + " holds no readable core-site.xml." + remedy);
    }

    Finding fileSystem() {
        try {
            return Finding.ok(FILE_SYSTEM, writableWorkFolder() + " is writable");
        } catch (IOException | RuntimeException e) {
            return Diagnosis.isOutage(e)
                    ? fileSystemSilent(Finding.cause(e))
                    : Finding.problem(
                            FILE_SYSTEM,
                            "Bobbin's work folder on " + defaultUri() + " cannot be written: " + Finding.cause(e)
                                    + ". Check fs.defaultFS, and set bobbin.hadoop.work-dir to a folder there that the service's user may write.");
        }
    }

    /** The current user's. */
    Path writableWorkFolder() throws IOException {
        Path work = hadoop.workFolder();
        // YARN stages a job only on the default file system, which refuses a path of any other.
        FileSystem fs = FileSystem.get(hadoop.conf());
        // Even when the folder exists, this fails in safe mode.
        if (!fs.mkdirs(work)) {
            throw new IOException("cannot create " + work);
        }
        fs.access(work, FsAction.ALL);
        return work;
    }

    Finding fileSystemSilent(String cause) {
        return Finding.outage(
                FILE_SYSTEM,
                defaultUri() + " is not available: " + cause
                        + ". Check fs.defaultFS in core-site.xml, and that the file system is up.");
    }

    Finding resourceManager() {
        try {
            return Finding.ok(YARN, yarn.call(YarnClient::getYarnClusterMetrics).getNumNodeManagers() + " nodes");
        } catch (IOException | RuntimeException e) {
            return yarnSilent(Finding.cause(e));
        }
    }

    List<Finding> yarnAndQueues() {
        if (address().startsWith("0.0.0.0")) {
            return List.of(
                    Finding.problem(
                            YARN,
                            "No ResourceManager is configured. Set yarn.resourcemanager.address or .hostname in yarn-site.xml."));
        }
        Finding jobs = asking(() -> isFederated()
                ? Finding.problem(
                        YARN,
                        "This is a YARN federation, in which Bobbin cannot tell whether an application has already run. Set "
                                + YarnConfiguration.RM_ADDRESS + " to the ResourceManager of one sub-cluster, and "
                                + YarnConfiguration.FEDERATION_ENABLED + " to false.")
                : queue(yarn.defaultQueue(), "bobbin.yarn.queue"));
        String launchers = yarn.launcherQueue(yarn.defaultQueue());
        return !jobs.ok() || launchers.equals(yarn.defaultQueue())
                ? List.of(jobs)
                : List.of(jobs, queue(launchers, "bobbin.yarn.launcher-queue"));
    }

    Finding queue(String name, String setting) {
        return asking(() -> {
            boolean mayBeMoved = name.equals(YarnConfiguration.DEFAULT_QUEUE_NAME)
                    && yarn.limitsOf(name).isEmpty();
            String note =
                    mayBeMoved ? ", in whose place the Fair Scheduler usually takes a queue named after the user" : "";
            return new Queues(yarn, hadoop.confFile("capacity-scheduler.xml"))
                    .objectionTo(name, setting)
                    .orElseGet(() -> Finding.ok(YARN, address() + ", queue " + name + note));
        });
    }

    /** An id holds its ResourceManager's start time. One restart during the check changes that only once. */
    private boolean isFederated() throws IOException {
        if (hadoop.conf().getBoolean(YarnConfiguration.FEDERATION_ENABLED, false)) {
            return true;
        }
        int changes = 0;
        long last = yarn.reserveId().getClusterTimestamp();
        for (int i = 1; i < IDS_TO_COMPARE; i++) {
            long next = yarn.reserveId().getClusterTimestamp();
            changes += next == last ? 0 : 1;
            last = next;
        }
        return changes > 1;
    }

    private Finding asking(FileFaults.Calls<Finding> question) {
        try {
            return question.call();
        } catch (IOException | RuntimeException e) {
            Finding silent = yarnSilent(Finding.cause(e));
            return Diagnosis.isOutage(e) ? silent : Finding.problem(YARN, silent.detail());
        }
    }

    Finding yarnSilent(String cause) {
        return Finding.outage(
                YARN,
                "The ResourceManager (" + address() + ") is not available: " + cause
                        + ". Check yarn.resourcemanager.address in yarn-site.xml, and that it is up.");
    }

    private String address() {
        Configuration conf = hadoop.conf();
        return conf.getBoolean(YarnConfiguration.RM_HA_ENABLED, false)
                ? "high availability: " + conf.get(YarnConfiguration.RM_HA_IDS)
                : conf.get(YarnConfiguration.RM_ADDRESS, YarnConfiguration.DEFAULT_RM_ADDRESS);
    }

    private String defaultUri() {
        return hadoop.conf().get(FileSystem.FS_DEFAULT_NAME_KEY);
    }
}
