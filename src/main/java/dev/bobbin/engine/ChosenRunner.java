package dev.bobbin.engine;

import java.io.IOException;
import java.net.InetSocketAddress;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.jspecify.annotations.Nullable;

/** Makes {@link Job#submit()} use a runner that the engine built. Hadoop finds runners only as service providers. */
public final class ChosenRunner extends ClientProtocolProvider {
    private static final String FRAMEWORK = "bobbin";

    private record Choice(ClientProtocol runner, String framework) {}

    private static final ThreadLocal<Choice> CHOICE = new ThreadLocal<>();

    public static void submit(Job job, ClientProtocol runner) throws IOException {
        Configuration conf = job.getConfiguration();
        CHOICE.set(new Choice(runner, conf.get(MRConfig.FRAMEWORK_NAME)));
        // No other provider answers to this name.
        conf.set(MRConfig.FRAMEWORK_NAME, FRAMEWORK);
        try {
            job.submit();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        } finally {
            CHOICE.remove();
        }
    }

    @Override
    public @Nullable ClientProtocol create(Configuration conf) {
        Choice choice = CHOICE.get();
        if (choice == null) {
            return null;
        }
        // Tasks read the framework's real name from job.xml.
        conf.set(MRConfig.FRAMEWORK_NAME, choice.framework());
        return choice.runner();
    }

    @Override
    public @Nullable ClientProtocol create(InetSocketAddress address, Configuration conf) {
        return create(conf);
    }

    @Override
    public void close(ClientProtocol runner) {}
}
