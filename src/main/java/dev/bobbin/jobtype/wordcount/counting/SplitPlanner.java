package dev.bobbin.jobtype.wordcount.counting;

import dev.bobbin.jobtype.wordcount.counting.Workload.Piece;
import dev.bobbin.tasks.wordcount.SectionSplit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gathers sections into splits of about equal work, each on a host that stores its bytes. */
final class SplitPlanner {
    /** A host with less than this part of a split does not repay a container of its own. */
    private static final int SMALLEST_FRACTION = 8;

    private SplitPlanner() {}

    static SectionSplit single(List<Piece> pieces) {
        return new SectionSplit(pieces.stream().map(Piece::section).toList(), hostsOfMost(pieces));
    }

    static List<SectionSplit> spread(List<Piece> pieces, long splitWork) {
        Map<String, List<Piece>> byHost = new TreeMap<>();
        Map<String, Long> load = new HashMap<>();
        List<Piece> anywhere = new ArrayList<>();
        for (Piece piece : pieces) {
            piece.hosts().stream()
                    .min(Comparator.comparing(host -> load.getOrDefault(host, 0L)))
                    .ifPresentOrElse(
                            host -> {
                                load.merge(host, piece.work(), Long::sum);
                                byHost.computeIfAbsent(host, unseen -> new ArrayList<>())
                                        .add(piece);
                            },
                            () -> anywhere.add(piece));
        }
        List<SectionSplit> splits = new ArrayList<>();
        for (List<Piece> local : byHost.values()) {
            if (work(local) < splitWork / SMALLEST_FRACTION) {
                anywhere.addAll(local);
            } else {
                splits.addAll(divide(local, splitWork));
            }
        }
        splits.addAll(divide(anywhere, splitWork));
        return splits;
    }

    private static List<SectionSplit> divide(List<Piece> pieces, long splitWork) {
        long total = work(pieces);
        long even = total / Math.max(1, (total + splitWork - 1) / splitWork);
        List<SectionSplit> splits = new ArrayList<>();
        long gathered = 0;
        for (int first = 0, end = 1; end <= pieces.size(); end++) {
            gathered += pieces.get(end - 1).work();
            if (gathered >= even || end == pieces.size()) {
                splits.add(single(pieces.subList(first, end)));
                first = end;
                gathered = 0;
            }
        }
        return splits;
    }

    /** The hosts that store most of the work, and those that come close. */
    private static List<String> hostsOfMost(List<Piece> pieces) {
        Map<String, Long> stored = new TreeMap<>();
        pieces.forEach(piece -> piece.hosts().forEach(host -> stored.merge(host, piece.work(), Long::sum)));
        long most = stored.values().stream().max(Comparator.naturalOrder()).orElse(0L);
        return stored.entrySet().stream()
                .filter(host -> host.getValue() >= most - most / 10)
                .map(Map.Entry::getKey)
                .limit(3)
                .toList();
    }

    private static long work(List<Piece> pieces) {
        return pieces.stream().mapToLong(Piece::work).sum();
    }
}
