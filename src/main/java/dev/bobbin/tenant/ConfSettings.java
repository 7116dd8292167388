package dev.bobbin.tenant;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.Optional;
import java.util.Set;

/** What a request may ask for. */
@ConfigMapping(prefix = "bobbin.conf")
public interface ConfSettings {
    /** The Hadoop keys that a request's {@code conf}, or a driver's {@code -D}, may set. By default only sizes, counts and switches. */
    @WithDefault("dfs.blocksize,dfs.replication,mapreduce.input.fileinputformat.split.maxsize,"
            + "mapreduce.job.priority,mapreduce.job.reduces,mapreduce.job.running.map.limit,"
            + "mapreduce.job.running.reduce.limit,mapreduce.job.ubertask.enable,mapreduce.map.cpu.vcores,"
            + "mapreduce.map.maxattempts,mapreduce.map.memory.mb,mapreduce.map.speculative,"
            + "mapreduce.reduce.cpu.vcores,mapreduce.reduce.maxattempts,mapreduce.reduce.memory.mb,"
            + "mapreduce.reduce.speculative,mapreduce.task.timeout,yarn.app.mapreduce.am.resource.mb")
    Optional<Set<String>> allowed();
}
