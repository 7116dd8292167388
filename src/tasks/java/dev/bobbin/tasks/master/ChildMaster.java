package dev.bobbin.tasks.master;

import dev.bobbin.tasks.launcher.ClassList;
import java.lang.reflect.Constructor;
import org.apache.hadoop.ipc.CallerContext;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.MRAppMaster;
import org.apache.hadoop.mapreduce.v2.app.TaskAttemptListener;
import org.apache.hadoop.mapreduce.v2.app.client.ClientService;
import org.apache.hadoop.mapreduce.v2.app.rm.preemption.AMPreemptionPolicy;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.slf4j.LoggerFactory;

/**
 * The master of a job that a user's driver starts. It runs the job as Hadoop's own does, and only waits less: for its web
 * pages to start, for its first heartbeats, for commits, and after the job.
 */
public final class ChildMaster extends PromptMaster {
    private static final int FIRST_HEARTBEAT_MS = 25;

    private ChildMaster(ContainerId container, Constructor<?> signalHandler) {
        super(container, FIRST_HEARTBEAT_MS);
        CallerContext.setCurrent(
                new CallerContext.Builder("mr_appmaster_" + container.getApplicationAttemptId()).build());
        try {
            ShutdownHookManager.get()
                    .addShutdownHook((Runnable) signalHandler.newInstance(this), SHUTDOWN_HOOK_PRIORITY);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** It needs a private class of Hadoop's master. On a release that lacks it, Hadoop's master runs the job. */
    public static void main(String[] args) {
        ClassList.MASTER.preloadInBackground();
        Constructor<?> signalHandler;
        try {
            signalHandler = Class.forName(MRAppMaster.class.getName() + "$MRAppMasterShutdownHook")
                    .getDeclaredConstructor(MRAppMaster.class);
            signalHandler.setAccessible(true);
        } catch (ReflectiveOperationException | RuntimeException e) {
            LoggerFactory.getLogger(ChildMaster.class)
                    .warn("Hadoop's own master runs this job, because of {}", e.toString());
            MRAppMaster.main(args);
            return;
        }
        run(container -> new ChildMaster(container, signalHandler));
    }

    @Override
    protected TaskAttemptListener createTaskAttemptListener(AppContext context, AMPreemptionPolicy preemption) {
        return PromptCommits.around(super.createTaskAttemptListener(context, preemption));
    }

    @Override
    protected ClientService createClientService(AppContext context) {
        return new PagesInBackground(context);
    }
}
