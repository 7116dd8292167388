package dev.bobbin.jobtype.ingest;

import com.google.common.math.LongMath;
import dev.bobbin.tasks.ingest.Share;
import dev.bobbin.tasks.protocol.IngestFile;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/** Spreads files over tasks by their bytes, then the job's connections and bandwidth over the tasks. */
final class Shares {
    private static final class Load {
        final List<IngestFile> files = new ArrayList<>();
        long weight;
        int connections = 1;
    }

    private Shares() {}

    /** Each task lists its largest files first. A rate of zero is no limit. */
    static List<Share> of(List<IngestFile> files, long bytesPerTask, int connections, long bytesPerSecond) {
        long weight = files.stream().mapToLong(Share::weight).reduce(0, LongMath::saturatedAdd);
        long wanted = LongMath.divide(weight, Math.max(1, bytesPerTask), RoundingMode.CEILING);
        int tasks = (int) Math.min(wanted, Math.min(files.size(), Math.max(1, connections / 2)));
        List<Load> loads = Stream.generate(Load::new).limit(tasks).toList();
        PriorityQueue<Load> lightest = new PriorityQueue<>(Comparator.comparingLong(load -> load.weight));
        lightest.addAll(loads);
        files.stream()
                .sorted(Comparator.comparingLong(Share::weight).reversed())
                .forEachOrdered(file -> {
                    Load load = lightest.remove();
                    load.files.add(file);
                    load.weight += Share.weight(file);
                    lightest.add(load);
                });
        for (int given = tasks; tasks > 0 && given < connections; given++) {
            Collections.max(loads, Comparator.comparingLong(load -> load.weight / load.connections)).connections++;
        }
        // A byte for each file, so that a task of empty files has a rate too.
        double bytes = files.stream().mapToDouble(Shares::bytes).sum();
        return loads.stream()
                .map(load -> {
                    double part = load.files.stream().mapToDouble(Shares::bytes).sum() / bytes;
                    long rate = bytesPerSecond == 0 ? 0 : Math.max(1, (long) (bytesPerSecond * part));
                    return new Share(load.files, load.connections, rate);
                })
                .toList();
    }

    private static double bytes(IngestFile file) {
        return Share.weight(file) - Share.FILE_WEIGHT + 1.0;
    }
}
