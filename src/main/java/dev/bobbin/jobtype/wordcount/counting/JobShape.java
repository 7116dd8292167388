package dev.bobbin.jobtype.wordcount.counting;

import static org.apache.hadoop.mapreduce.MRJobConfig.NUM_REDUCES;

import dev.bobbin.jobtype.Capabilities;
import dev.bobbin.jobtype.MasterClass;
import dev.bobbin.tasks.wordcount.SectionSplit;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/**
 * How a count is laid out on Hadoop: one task that runs inside the application master (or the service) and writes the
 * result, or maps and reducers in containers of their own.
 *
 * @param reducers zero for the single task
 * @param threads of each map task
 */
record JobShape(List<SectionSplit> splits, int reducers, int threads, boolean shortLived) {
    private static final long MB = 1 << 20;
    private static final long WORK_PER_THREAD = 8 * MB;
    private static final long SHORT_LIVED_WORK = 32 * MB;
    private static final long SHORT_LIVED_WORK_PER_FILE = 16 << 10;
    private static final int SHORT_LIVED_FILES = 20_000;
    private static final int MAP_THREADS = 2;
    private static final int MAX_REDUCERS = 1000;

    /** Lays the job out, and sets what that takes in {@code conf}, leaving alone the keys that the request set. */
    static JobShape configure(
            Configuration conf,
            Set<String> requested,
            Capabilities capabilities,
            Workload workload,
            CountingSettings settings) {
        long work = workload.work();
        boolean local = !capabilities.hasContainers();
        List<SectionSplit> splits;
        if (workload.pieces().isEmpty()) {
            splits = List.of(SplitPlanner.single(List.of()));
        } else if (requested.contains(FileInputFormat.SPLIT_MAXSIZE)) {
            splits = SplitPlanner.spread(
                    workload.pieces(),
                    Math.max(1, Math.min(work, conf.getLongBytes(FileInputFormat.SPLIT_MAXSIZE, 1))));
        } else if (local || work <= settings.singleContainerMb() * MB) {
            splits = List.of(SplitPlanner.single(workload.pieces()));
        } else {
            splits = SplitPlanner.spread(workload.pieces(), settings.splitMb() * MB);
        }
        int parts = requested.contains(NUM_REDUCES)
                ? Math.max(1, conf.getInt(NUM_REDUCES, 1))
                : splits.size() == 1
                        ? 1
                        : (int) Math.min(
                                MAX_REDUCERS, 1 + Math.max(0, workload.text() - 1) / (settings.reducerMb() * MB));
        boolean single = splits.size() == 1 && parts == 1;

        int sections =
                splits.stream().mapToInt(split -> split.sections().size()).max().orElse(1);
        long useful = Math.min(sections, 1 + work / splits.size() / WORK_PER_THREAD);
        int allowed = Math.min(settings.maxThreads(), single ? Integer.MAX_VALUE : MAP_THREADS);
        Containers containers = new Containers(conf, requested);
        int threads = (int) Math.max(1, Math.min(useful, allowed));
        if (local) {
            containers.inService();
        } else {
            threads = single ? containers.inMaster(threads) : containers.ofTheirOwn(threads);
            if (single && work <= settings.singleContainerMb() * MB && settings.headlessMaster()) {
                MasterClass.useHeadless(conf);
            }
        }
        return new JobShape(splits, single ? 0 : parts, threads, single && isShortLived(workload));
    }

    /** Compiling Hadoop's client fully costs seconds, which opening some thousands of files does not earn back. */
    private static boolean isShortLived(Workload workload) {
        int files = workload.pieces().size();
        return files <= SHORT_LIVED_FILES
                && workload.counting() <= SHORT_LIVED_WORK + files * SHORT_LIVED_WORK_PER_FILE;
    }
}
