package dev.bobbin.hadoop;

import jakarta.inject.Singleton;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The Hadoop installation that jobs run on: a cluster, or only this machine. */
@Singleton
public final class Hadoop {
    private static final List<String> SITE_FILES =
            List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml");

    private final HadoopSettings settings;
    private final Configuration conf;

    public Hadoop(HadoopSettings settings) {
        this.settings = settings;
        Configuration loaded = new JobConf(new YarnConfiguration());
        ClientDefaults.addTo(loaded);
        settings.confDir()
                .ifPresent(folder -> SITE_FILES.stream()
                        .map(name -> new File(folder, name))
                        .filter(File::isFile)
                        .forEach(file -> loaded.addResource(new Path(file.toURI()))));
        settings.properties().forEach(loaded::set);
        this.conf = loaded;
    }

    /** Shared: copy it before changing it. */
    public Configuration conf() {
        return conf;
    }

    public boolean hasCluster() {
        return settings.confDir().isPresent();
    }

    /** Holds task jars and attempts' folders. Jobs cannot name paths in it. Finding it calls no server. */
    public Path workFolder() throws IOException {
        FileSystem fs = FileSystem.get(conf);
        Path folder = settings.workDir().map(Path::new).orElseGet(() -> new Path(fs.getHomeDirectory(), ".bobbin"));
        return folder.getFileSystem(conf).makeQualified(folder);
    }
}
