package dev.bobbin.jobtype.jar;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import dev.bobbin.threads.Daemons;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.api.records.QueueConfigurations;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jboss.logging.Logger;

/** Keeps launchers, which are masters that wait for other masters, from filling their queue's share for masters. */
@Singleton
final class LauncherRoom {
    private static final Logger LOG = Logger.getLogger(LauncherRoom.class);
    private static final int MASTER_AND_OVERHEAD_MB = 448;
    /** What the two JVMs reserve besides the driver's heap, with a margin. */
    private static final int ADDRESS_SPACE_MB = 1_600;
    /** So that the sum of two claims is still an int. */
    private static final int MAX_CLAIM_MB = Integer.MAX_VALUE / 2;

    private static final Duration REFRESH = Duration.ofSeconds(30);

    /** The memory that a queue's masters are sure to get, and the most that they ever can. */
    private record Share(long guaranteedMb, long mostMb) {}

    private final Configuration conf;
    private final ResourceManager yarn;
    private final Optional<Long> configuredMb;
    private final ScheduledExecutorService refresher = Daemons.scheduler("launcher-room", 1);
    private final Map<String, Share> shares = new ConcurrentHashMap<>();

    LauncherRoom(Hadoop hadoop, ResourceManager yarn, JarSettings settings, Tenants tenants) {
        this.conf = hadoop.conf();
        this.yarn = yarn;
        this.configuredMb = settings.launcherMemory().map(size -> size.asLongValue() >> 20);
        // In the background, because admission asks and may not wait for YARN.
        if (hadoop.hasCluster()) {
            List<String> queues =
                    tenants.all().stream().map(Tenant::launcherQueue).distinct().toList();
            var unused = refresher.scheduleWithFixedDelay(
                    () -> queues.forEach(this::refresh), 0, REFRESH.toSeconds(), TimeUnit.SECONDS);
        }
    }

    /** The launcher's master, the driver's heap, and what both JVMs need besides. */
    int containerMb(JarSpec spec) {
        int physical = spec.heapMb() + spec.heapMb() / 8 + MASTER_AND_OVERHEAD_MB;
        boolean limitsAddressSpace = conf.getBoolean(
                YarnConfiguration.NM_VMEM_CHECK_ENABLED, YarnConfiguration.DEFAULT_NM_VMEM_CHECK_ENABLED);
        float ratio = conf.getFloat(YarnConfiguration.NM_VMEM_PMEM_RATIO, YarnConfiguration.DEFAULT_NM_VMEM_PMEM_RATIO);
        int virtual = limitsAddressSpace ? (int) ((spec.heapMb() + ADDRESS_SPACE_MB) / ratio) : 0;
        return allocated(Math.max(physical, virtual));
    }

    /** Launchers get half of the share at most, and always leave room for a child's master. Unknown means one at a time. */
    Claim claim(JarSpec spec, String queue, Map<String, String> requested) {
        Optional<Share> share = Optional.ofNullable(shares.get(queue));
        long room = configuredMb.orElseGet(() -> share.map(
                        known -> Math.min(known.guaranteedMb() / 2, known.guaranteedMb() - childMasterMb(conf)))
                .orElse(0L));
        // That room is for a master of the usual size, so a request for larger ones claims the difference.
        int master = allocated(Math.min(
                1 << 24,
                requireNonNullElse(
                        Ints.tryParse(requested
                                .getOrDefault(MRJobConfig.MR_AM_VMEM_MB, "")
                                .strip()),
                        0)));
        int amount = Math.min(MAX_CLAIM_MB, containerMb(spec) + Math.max(0, master - childMasterMb(conf)));
        return new Claim("the launchers' queue " + queue, amount, (int) Math.min(MAX_CLAIM_MB, Math.max(room, amount)));
    }

    /** Refuses a launcher that would keep its own first job from ever starting. */
    void checkChildFits(JarSpec spec, String queue, JobRequest request) {
        Configuration childConf = new Configuration(conf);
        request.conf().forEach(childConf::set);
        Optional<Share> share = Optional.ofNullable(shares.get(queue));
        int needed = containerMb(spec) + childMasterMb(childConf);
        if (queue.equals(request.queue())
                && share.filter(known -> known.mostMb() < needed).isPresent()) {
            throw new JobException(
                    ErrorCode.SUBMISSION_FAILED,
                    "The masters of queue " + Texts.quote(queue) + " may hold "
                            + share.orElseThrow().mostMb() + " MB, and the launcher and its"
                            + " job's master need " + needed
                            + " MB together. Use another queue, lower driverMemory, or ask the"
                            + " operator to set bobbin.yarn.launcher-queue or raise the queue's maximum-am-resource-percent.");
        }
    }

    @PreDestroy
    void stop() {
        refresher.shutdownNow();
    }

    private int childMasterMb(Configuration childConf) {
        return allocated(childConf.getInt(MRJobConfig.MR_AM_VMEM_MB, MRJobConfig.DEFAULT_MR_AM_VMEM_MB));
    }

    private int allocated(int megabytes) {
        int unit = Math.max(
                1,
                conf.getInt(
                        YarnConfiguration.RM_SCHEDULER_MINIMUM_ALLOCATION_MB,
                        YarnConfiguration.DEFAULT_RM_SCHEDULER_MINIMUM_ALLOCATION_MB));
        return (megabytes + unit - 1) / unit * unit;
    }

    private void refresh(String queue) {
        try {
            yarn.limitsOf(queue).flatMap(LauncherRoom::shareOf).ifPresent(share -> shares.put(queue, share));
        } catch (IOException | RuntimeException e) {
            LOG.debugf(e, "The launchers' queue could not be read");
        }
    }

    /** Only the capacity scheduler tells, and only while it has nodes. */
    private static Optional<Share> shareOf(QueueConfigurations limits) {
        Resource least = limits.getEffectiveMinCapacity();
        Resource most = limits.getEffectiveMaxCapacity();
        return least == null || most == null || most.getMemorySize() == 0
                ? Optional.empty()
                : Optional.of(new Share((long) (least.getMemorySize() * limits.getMaxAMPercentage()), (long)
                        (most.getMemorySize() * limits.getMaxAMPercentage())));
    }
}
