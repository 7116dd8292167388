package dev.bobbin.jobtype.spark;

import static java.util.Objects.requireNonNull;

import dev.bobbin.cluster.files.ParallelIo;
import dev.bobbin.jobtype.Work;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.protocol.Artifact;
import dev.bobbin.tasks.protocol.Fields;
import dev.bobbin.tasks.protocol.SparkRun;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.URL;

/** The files of a Spark application's containers, under the names and in the lists that Spark's master reads. */
final class MasterFiles {
    static final String LIBRARIES = "__spark_libs__";
    static final String CONF = SparkRun.CONF_FOLDER;
    static final String HADOOP_CONF = "__hadoop_conf__";
    static final String PROPERTIES = "__spark_conf__.properties";
    static final String FOR_EXECUTORS = "__spark_dist_cache__.properties";
    static final String TASKS = "__bobbin__.jar";

    private final Configuration conf;
    private final Map<String, LocalResource> resources = new ConcurrentHashMap<>();
    private final Map<String, URI> forExecutors = new TreeMap<>();

    MasterFiles(Configuration conf) {
        this.conf = conf;
    }

    void addForAll(SparkApplication application, URI libraries) throws IOException {
        Set<String> archives = new HashSet<>(Set.of(LIBRARIES));
        forExecutors.put(LIBRARIES, libraries);
        for (Artifact file : application.files()) {
            boolean isMainJar =
                    file.kind() == Artifact.Kind.JAR && !application.spec().isPython();
            forExecutors.put(isMainJar ? SparkRun.MAIN_JAR : file.name(), file.cached());
            if (file.kind().isArchive()) {
                archives.add(file.name());
            }
        }
        ParallelIo.forEach(
                forExecutors.entrySet(),
                file -> add(file.getKey(), new Path(file.getValue()), archives.contains(file.getKey())));
    }

    void add(String name, Path file, boolean isArchive) throws IOException {
        FileStatus status = file.getFileSystem(conf).getFileStatus(file);
        resources.put(
                name,
                LocalResource.newInstance(
                        URL.fromPath(file),
                        isArchive ? LocalResourceType.ARCHIVE : LocalResourceType.FILE,
                        LocalResourceVisibility.PRIVATE,
                        status.getLen(),
                        status.getModificationTime()));
    }

    /** Writes the archive with the application's settings, which Spark's master passes on to the executors. */
    void addConf(SparkApplication application, byte[] site, SparkRun run, AttemptFolder folder) throws IOException {
        String name = Work.Application.STAGING + "/" + CONF + ".zip";
        Map<String, byte[]> entries = new TreeMap<>();
        for (java.nio.file.Path file : application.spark().confFiles()) {
            entries.put(file.getFileName().toString(), Files.readAllBytes(file));
        }
        for (String part : List.of("core", "hdfs", "yarn", "mapred")) {
            entries.put(HADOOP_CONF + "/" + part + "-site.xml", site);
        }
        entries.put("__spark_hadoop_conf__.xml", site);
        entries.put(PROPERTIES, bytesOf(application.properties().all()));
        entries.put(FOR_EXECUTORS, bytesOf(executorsLists(folder.resolve(name))));
        entries.put(SparkRun.FILE, run.fields().toBytes());
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(archive)) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue());
            }
        }
        folder.write(name, archive.toByteArray());
        add(CONF, folder.resolve(name), true);
    }

    Map<String, LocalResource> resources() {
        return resources;
    }

    private Map<String, String> executorsLists(Path confArchive) {
        String prefix = "spark.yarn.cache.";
        return Map.of(
                prefix + "confArchive", confArchive.toUri().toString(),
                prefix + "filenames",
                        forExecutors.entrySet().stream()
                                .map(file -> file.getValue() + "#" + file.getKey())
                                .collect(Collectors.joining(",")),
                prefix + "sizes", list(LocalResource::getSize),
                prefix + "timestamps", list(LocalResource::getTimestamp),
                prefix + "visibilities", list(LocalResource::getVisibility),
                prefix + "types", list(LocalResource::getType));
    }

    private String list(Function<LocalResource, Object> field) {
        return forExecutors.keySet().stream()
                .map(name -> field.apply(requireNonNull(resources.get(name))).toString())
                .collect(Collectors.joining(","));
    }

    private static byte[] bytesOf(Map<String, String> settings) throws IOException {
        Fields file = new Fields();
        settings.forEach(file::put);
        return file.toBytes();
    }
}
