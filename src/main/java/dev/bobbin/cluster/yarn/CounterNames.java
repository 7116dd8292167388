package dev.bobbin.cluster.yarn;

import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.counters.CounterGroupBase;

/** Names counters as results show them: Hadoop's and Bobbin's bare, all others as {@code Group.NAME}. */
public final class CounterNames {
    private CounterNames() {}

    public static Map<String, Long> flatten(Iterable<? extends CounterGroupBase<? extends Counter>> counters) {
        Map<String, Long> named = new TreeMap<>();
        for (CounterGroupBase<? extends Counter> group : counters) {
            String name = group.getName();
            boolean bare = name.startsWith("org.apache.hadoop.")
                    || name.startsWith("dev.bobbin")
                    || name.equals("Shuffle Errors");
            for (Counter counter : group) {
                named.merge(bare ? counter.getName() : name + "." + counter.getName(), counter.getValue(), Long::sum);
            }
        }
        return named;
    }
}
