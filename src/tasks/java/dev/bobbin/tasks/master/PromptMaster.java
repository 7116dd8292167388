package dev.bobbin.tasks.master;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.app.MRAppMaster;
import org.apache.hadoop.mapreduce.v2.util.MRWebAppUtil;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.hadoop.yarn.YarnUncaughtExceptionHandler;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.slf4j.LoggerFactory;

/**
 * Hadoop's application master, except that its first {@link Heartbeats} come sooner, and that it exits as soon as its job
 * has ended. Hadoop's own keeps its container for five more seconds, for clients that have no other way to learn the
 * result, and the queue's next master may be waiting.
 */
abstract class PromptMaster extends MRAppMaster {
    private final Optional<Heartbeats> heartbeats;

    PromptMaster(ContainerId container, int firstHeartbeatMs) {
        super(
                container.getApplicationAttemptId(),
                container,
                variable(Environment.NM_HOST),
                Integer.parseInt(variable(Environment.NM_PORT)),
                Integer.parseInt(variable(Environment.NM_HTTP_PORT)),
                Long.parseLong(System.getenv(ApplicationConstants.APP_SUBMIT_TIME_ENV)));
        heartbeats = Heartbeats.startingAt(firstHeartbeatMs);
    }

    /** Does what Hadoop's main method does, with another class of master. */
    static void run(Function<ContainerId, PromptMaster> newMaster) {
        try {
            Thread.setDefaultUncaughtExceptionHandler(new YarnUncaughtExceptionHandler());
            PromptMaster master = newMaster.apply(ContainerId.fromString(variable(Environment.CONTAINER_ID)));
            JobConf conf = new JobConf(new YarnConfiguration());
            conf.addResource(new Path(MRJobConfig.JOB_CONF_FILE));
            MRWebAppUtil.initialize(conf);
            String user = variable(Environment.USER);
            conf.set(MRJobConfig.USER_NAME, user);
            initAndStartAppMaster(master, conf, user);
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            LoggerFactory.getLogger(MRAppMaster.class).error("Error starting MRAppMaster", e);
            System.exit(1);
        }
    }

    @Override
    protected void serviceInit(Configuration conf) throws Exception {
        heartbeats.ifPresent(paced -> paced.beginQuickly(conf));
        super.serviceInit(conf);
    }

    @Override
    protected void serviceStart() throws Exception {
        super.serviceStart();
        if (heartbeats.isPresent()) {
            heartbeats.get().slowDown(getContainerAllocator());
        }
    }

    /** The history is written and YARN has the final status. All that would follow is a notification, and the wait. */
    @Override
    public void stop() {
        super.stop();
        // In a shutdown hook, System.exit would never return.
        if (!ShutdownHookManager.get().isShutdownInProgress()
                && getContext().hasSuccessfullyUnregistered()
                && getConfig().get(MRJobConfig.MR_JOB_END_NOTIFICATION_URL) == null) {
            System.exit(0);
        }
    }

    /** Hadoop ends the JVM only if its own main method started it. */
    @Override
    public void shutDownJob() {
        super.shutDownJob();
        System.exit(getContext().hasSuccessfullyUnregistered() ? 0 : 1);
    }

    private static String variable(Environment name) {
        return System.getenv(name.name());
    }
}
