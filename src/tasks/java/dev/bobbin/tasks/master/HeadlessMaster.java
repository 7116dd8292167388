package dev.bobbin.tasks.master;

import java.io.IOException;
import java.net.InetSocketAddress;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.MRAppMaster;
import org.apache.hadoop.mapreduce.v2.app.client.ClientService;
import org.apache.hadoop.mapreduce.v2.util.MRWebAppUtil;
import org.apache.hadoop.service.AbstractService;
import org.apache.hadoop.yarn.YarnUncaughtExceptionHandler;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Hadoop's application master without its web pages and its port for clients, for jobs that last seconds. Those take a
 * third of its start-up, and keep its container for five seconds after the job.
 */
public final class HeadlessMaster extends MRAppMaster {
    private HeadlessMaster(ContainerId container) {
        super(
                container.getApplicationAttemptId(),
                container,
                variable(Environment.NM_HOST),
                Integer.parseInt(variable(Environment.NM_PORT)),
                Integer.parseInt(variable(Environment.NM_HTTP_PORT)),
                Long.parseLong(System.getenv(ApplicationConstants.APP_SUBMIT_TIME_ENV)));
    }

    public static void main(String[] args) {
        try {
            Thread.setDefaultUncaughtExceptionHandler(new YarnUncaughtExceptionHandler());
            JobConf conf = new JobConf(new YarnConfiguration());
            conf.addResource(new Path(MRJobConfig.JOB_CONF_FILE));
            MRWebAppUtil.initialize(conf);
            String user = variable(Environment.USER);
            conf.set(MRJobConfig.USER_NAME, user);
            initAndStartAppMaster(
                    new HeadlessMaster(ContainerId.fromString(variable(Environment.CONTAINER_ID))), conf, user);
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            LoggerFactory.getLogger(HeadlessMaster.class).error("The master could not start", e);
            System.exit(1);
        }
    }

    @Override
    protected ClientService createClientService(AppContext context) {
        return new NoClients();
    }

    /** The history is written and YARN has the verdict. All that would follow is a notification, and the wait. */
    @Override
    public void stop() {
        super.stop();
        if (getContext().hasSuccessfullyUnregistered()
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

    private static final class NoClients extends AbstractService implements ClientService {
        NoClients() {
            super("no clients");
        }

        @Override
        public @Nullable InetSocketAddress getBindAddress() {
            return null;
        }

        @Override
        public int getHttpPort() {
            return 0;
        }
    }
}
