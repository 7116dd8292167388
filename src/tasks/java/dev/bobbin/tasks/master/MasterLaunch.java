package dev.bobbin.tasks.master;

import java.util.stream.Collectors;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;

/** Changes the command with which YARN starts a MapReduce job's master. Hadoop has no setting for its main class. */
public final class MasterLaunch {
    private MasterLaunch() {}

    public static void useClass(ContainerLaunchContext master, String mainClass) {
        master.setCommands(master.getCommands().stream()
                .map(command ->
                        command.replace(" " + MRJobConfig.APPLICATION_MASTER_CLASS + " ", " " + mainClass + " "))
                .collect(Collectors.toList()));
    }
}
