package dev.bobbin.tenant;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What a request may ask for. */
@ConfigMapping(prefix = "bobbin.conf")
public interface ConfSettings {
    /** The Hadoop keys that a request's {@code conf}, or a driver's {@code -D}, may set. By default only sizes, counts and switches. */
    @WithDefault("dfs.blocksize,dfs.replication,mapreduce.input.fileinputformat.split.maxsize,"
            + "mapreduce.job.classloader,mapreduce.job.priority,mapreduce.job.reduces,mapreduce.job.running.map.limit,"
            + "mapreduce.job.running.reduce.limit,mapreduce.job.ubertask.enable,mapreduce.map.cpu.vcores,"
            + "mapreduce.map.maxattempts,mapreduce.map.memory.mb,mapreduce.map.speculative,"
            + "mapreduce.reduce.cpu.vcores,mapreduce.reduce.maxattempts,mapreduce.reduce.memory.mb,"
            + "mapreduce.reduce.speculative,mapreduce.task.timeout,yarn.app.mapreduce.am.resource.mb")
    Optional<Set<String>> allowed();

    /** Refuses a request's {@code conf} that sets any other key. */
    default void check(Set<String> keys) {
        Set<String> allowed = allowed().orElse(Set.of());
        for (String key : keys) {
            if (!allowed.contains(key)) {
                throw new JobException(
                        ErrorCode.FORBIDDEN,
                        "'conf' may not set " + Texts.quote(key)
                                + ". Ask the operator to add it to bobbin.conf.allowed, which has: "
                                + String.join(", ", new TreeSet<>(allowed)) + ".");
            }
        }
    }
}
