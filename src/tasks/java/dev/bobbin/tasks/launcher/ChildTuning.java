package dev.bobbin.tasks.launcher;

import dev.bobbin.tasks.attempt.TaskTimeout;
import dev.bobbin.tasks.master.MasterLaunch;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.URL;

/** Shortens the start and the end of a driver's jobs on YARN. Their tasks are left alone unless the request is small. */
public final class ChildTuning {
    /** In the driver's site files: the jar that holds Bobbin's master. Without it, jobs get Hadoop's own. */
    public static final String MASTER_JAR = "bobbin.master.jar";

    /** Named and not linked: a driver's class path may lack its superclass. */
    private static final String MASTER = "dev.bobbin.tasks.master.ChildMaster";
    /** Not *.jar, which Hadoop would put on the class path ahead of the job's own libraries. */
    private static final String LINK = "bobbin-master.zip";
    /** With so few, a master is nearly idle however long they run, and gains nothing from the optimizing compiler. */
    private static final int FEW_TASKS = 100;

    private final Configuration site;
    private final boolean small;

    ChildTuning(Configuration site, boolean small) {
        this.site = site;
        this.small = small;
    }

    /** Call it before the job's configuration is written. */
    void tuneTasks(Configuration jobConf) {
        TaskTimeout.disableIfZero(jobConf);
        if (small) {
            QuickStart.forTasks(jobConf);
        }
    }

    /** Call it once the job's splits are known, and before its master's command is made. */
    void tuneMaster(Configuration jobConf) {
        long tasks = (long) jobConf.getInt(MRJobConfig.NUM_MAPS, 0) + jobConf.getInt(MRJobConfig.NUM_REDUCES, 1);
        boolean mayRunTasks = jobConf.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false);
        if (small || (tasks <= FEW_TASKS && !mayRunTasks)) {
            QuickStart.forMaster(jobConf);
        }
    }

    /** Only the master's container gets the jar, last on its class path. */
    void useOwnMaster(ContainerLaunchContext master) throws IOException {
        String named = site.get(MASTER_JAR);
        if (named == null) {
            return;
        }
        FileStatus jar;
        try {
            Path path = new Path(named);
            jar = path.getFileSystem(site).getFileStatus(path);
        } catch (FileNotFoundException e) {
            // Somebody has emptied Bobbin's work folder since the driver started. Hadoop's own master will do.
            return;
        }
        Map<String, LocalResource> resources = new HashMap<>(master.getLocalResources());
        resources.put(
                LINK,
                LocalResource.newInstance(
                        URL.fromPath(jar.getPath()),
                        LocalResourceType.FILE,
                        LocalResourceVisibility.PRIVATE,
                        jar.getLen(),
                        jar.getModificationTime()));
        master.setLocalResources(resources);
        Map<String, String> environment = new HashMap<>(master.getEnvironment());
        environment.merge(
                Environment.CLASSPATH.name(),
                Environment.PWD.$$() + "/" + LINK,
                (others, own) -> others + ApplicationConstants.CLASS_PATH_SEPARATOR + own);
        master.setEnvironment(environment);
        MasterLaunch.useClass(master, MASTER);
    }
}
