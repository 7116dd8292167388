package dev.bobbin.service;

import static org.awaitility.Awaitility.await;

import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Fills the test cluster's small queue, so that applications sent there run for as long as a test likes, at no cost. */
public final class FullQueue implements AutoCloseable {
    public static final String NAME = "small";

    private final YarnClient yarn = Yarn.shared().client();
    private final ApplicationId filler;

    public FullQueue() throws IOException, YarnException {
        filler = submitSleeper(yarn, NAME, 2048, Set.of());
        await().atMost(Replica.PATIENCE)
                .until(() -> yarn.getApplicationReport(filler)
                                .getApplicationResourceUsageReport()
                                .getNumUsedContainers()
                        == 1);
    }

    public static ApplicationId submitSleeper(YarnClient yarn, String queue, int megabytes, Set<String> tags)
            throws IOException, YarnException {
        ApplicationSubmissionContext sleeper = yarn.createApplication().getApplicationSubmissionContext();
        sleeper.setQueue(queue);
        sleeper.setApplicationTags(tags);
        sleeper.setResource(Resource.newInstance(megabytes, 1));
        sleeper.setAMContainerSpec(
                ContainerLaunchContext.newInstance(Map.of(), Map.of(), List.of("sleep 600"), null, null, null));
        return yarn.submitApplication(sleeper);
    }

    @Override
    public void close() throws IOException, YarnException {
        try {
            yarn.killApplication(filler);
        } catch (ApplicationNotFoundException e) {
            // The test restarted the ResourceManager.
        }
    }
}
