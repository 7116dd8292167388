package dev.bobbin.tasks.master;

import dev.bobbin.tasks.launcher.ClassList;
import java.net.InetSocketAddress;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.client.ClientService;
import org.apache.hadoop.service.AbstractService;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.jspecify.annotations.Nullable;

/**
 * A master without web pages or a port for clients, which take a third of its start-up. It is for jobs of Bobbin's own
 * that last seconds, and for launchers, whose pages would show nothing but one waiting task.
 */
public final class HeadlessMaster extends PromptMaster {
    private static final int FIRST_HEARTBEAT_MS = 100;

    private HeadlessMaster(ContainerId container) {
        super(container, FIRST_HEARTBEAT_MS);
    }

    public static void main(String[] args) {
        ClassList.MASTER.preloadInBackground();
        if (Boolean.getBoolean(ClassList.USES_S3)) {
            ClassList.S3.preloadInBackground();
        }
        run(HeadlessMaster::new);
    }

    @Override
    protected ClientService createClientService(AppContext context) {
        return new NoClients();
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
