package dev.bobbin.tasks.master;

import java.net.ServerSocket;
import java.security.PrivilegedExceptionAction;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.client.MRClientService;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A master's port for clients and its web pages. The pages take a second to start, so they start while the job waits for
 * its first containers. Their port is chosen beforehand, because the master names it when it registers with YARN.
 */
final class PagesInBackground extends MRClientService {
    private int chosenPort;

    PagesInBackground(AppContext context) {
        super(context);
    }

    /** It keeps a copy, because the master goes on to give its configuration the job's class loader. */
    @Override
    protected void serviceInit(Configuration conf) throws Exception {
        super.serviceInit(new Configuration(conf));
    }

    @Override
    protected void serviceStart() throws Exception {
        if (!getConfig().getTrimmed(MRJobConfig.MR_AM_WEBAPP_PORT_RANGE, "").isEmpty()) {
            // Masters that start together would all choose the first free port of the range.
            super.serviceStart();
            return;
        }
        try (ServerSocket free = new ServerSocket(0)) {
            chosenPort = free.getLocalPort();
        }
        getConfig().setInt(MRJobConfig.MR_AM_WEBAPP_PORT_RANGE, chosenPort);
        UserGroupInformation user = UserGroupInformation.getCurrentUser();
        FutureTask<Void> starting = new FutureTask<>(() -> user.doAs((PrivilegedExceptionAction<Void>) () -> {
            super.serviceStart();
            return null;
        }));
        Thread thread = new Thread(starting, "web-pages");
        thread.setDaemon(true);
        thread.start();
        // Hadoop opens the port for clients first.
        while (getBindAddress() == null && !starting.isDone()) {
            Thread.sleep(5);
        }
        if (starting.isDone()) {
            starting.get();
        }
    }

    @Override
    public int getHttpPort() {
        return chosenPort == 0 ? super.getHttpPort() : chosenPort;
    }
}
