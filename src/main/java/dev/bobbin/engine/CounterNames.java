package dev.bobbin.engine;

import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;

/** Names counters as results show them: Hadoop's and Bobbin's bare, all others as {@code Group.NAME}. */
final class CounterNames {
    private CounterNames() {}

    static Map<String, Long> flatten(Counters counters) {
        Map<String, Long> named = new TreeMap<>();
        for (CounterGroup group : counters) {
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
