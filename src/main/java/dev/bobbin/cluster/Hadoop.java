package dev.bobbin.cluster;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.security.ClientKeyStores;
import dev.bobbin.cluster.security.S3Credentials;
import dev.bobbin.cluster.security.SecretKeys;
import jakarta.inject.Singleton;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The Hadoop installation that jobs run on: a cluster, or only this machine. No method calls a server. */
@Singleton
public final class Hadoop {
    private static final List<String> SITE_FILES =
            List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml");

    private final HadoopSettings settings;
    private final Configuration conf;
    private final Configuration forCluster;
    // Admission asks for every path, and Hadoop's configuration is slow to read.
    private final Map<String, Location> basesByUser = new ConcurrentHashMap<>();

    static {
        // Hadoop fixes these at first use, from the class path. They must admit the history of any job that a cluster
        // ran.
        Configuration generous = new Configuration(false);
        generous.setInt(MRJobConfig.COUNTERS_MAX_KEY, 100_000);
        generous.setInt(MRJobConfig.COUNTER_GROUPS_MAX_KEY, 10_000);
        org.apache.hadoop.mapreduce.counters.Limits.init(generous);
    }

    public Hadoop(HadoopSettings settings) {
        this.settings = settings;
        Configuration loaded = new JobConf(new YarnConfiguration());
        ClientDefaults.addTo(loaded);
        siteFiles().forEach(file -> loaded.addResource(new Path(file.toURI())));
        settings.properties().forEach(loaded::set);
        this.forCluster = withoutSecrets(loaded);
        ClientDefaults.setForService(loaded);
        settings.properties().forEach(loaded::set);
        S3Credentials.addTo(loaded, System.getenv());
        this.conf = loaded;
        sslFile().ifPresent(file -> ClientKeyStores.use(file, loaded));
    }

    /** For the service's own calls and the local runner. Shared: copy it before changing it. */
    public Configuration conf() {
        return conf;
    }

    /** A new configuration to start a YARN job from: no secrets, and nothing that suits only the service. */
    public Configuration confForCluster() {
        return new JobConf(forCluster);
    }

    public boolean hasCluster() {
        return settings.confDir().isPresent();
    }

    /** The current user's folder for task jars, cached files and attempts. Jobs cannot name paths in it. */
    public Path workFolder() throws IOException {
        return workLocationOf(UserGroupInformation.getCurrentUser().getShortUserName())
                .toPath();
    }

    /** An impersonated user has its own, so that no other can read its credentials or plant its code. */
    public Location workLocationOf(String user) {
        return user.equals(serviceUser()) || !hasCluster()
                ? settings.workDir().map(this::locate).orElseGet(() -> home().child(".bobbin"))
                : homeOf(user).child(".bobbin");
    }

    public static String serviceUser() {
        try {
            return UserGroupInformation.getLoginUser().getShortUserName();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The root of the default file system. */
    public Location defaultFileSystem() {
        return Location.of(new Path(FileSystem.getDefaultUri(conf))).root();
    }

    /**
     * Reads a path as a user wrote it. Without a scheme it is on the default file system; a relative one starts in the
     * service user's home there, or in the service's working folder if that file system is local.
     */
    public Location locate(String text) {
        return locate(text, serviceUser());
    }

    /** As {@link #locate(String)}, starting in another user's home. */
    public Location locate(String text, String user) {
        Location base = basesByUser.computeIfAbsent(
                user,
                unused -> defaultFileSystem().isLocal() ? Location.onDisk(java.nio.file.Path.of("")) : homeOf(user));
        Location location = Location.parse(text, base);
        return location.isS3() && !hasConfiguredDriver(location.scheme()) ? location.withScheme("s3a") : location;
    }

    /** Where Bobbin and Hadoop keep working files and settings, all of which can hold credentials. */
    public List<Location> privateLocations() {
        List<Location> locations = new ArrayList<>(List.of(workLocationOf(serviceUser())));
        Stream.of(
                        MRJobConfig.MR_AM_STAGING_DIR,
                        "mapreduce.jobhistory.intermediate-done-dir",
                        "mapreduce.jobhistory.done-dir")
                .flatMap(key -> conf.getTrimmedStringCollection(key).stream())
                .map(this::locate)
                // Some distributions stage in /user/NAME/.staging, by setting the folder to /user.
                .filter(folder -> !folder.contains(home()))
                .forEach(locations::add);
        Stream.of(
                        conf.getTrimmedStrings("mapreduce.cluster.local.dir"),
                        conf.getTrimmedStrings("mapreduce.jobtracker.staging.root.dir", "/tmp/hadoop/mapred/staging"))
                .flatMap(Stream::of)
                .forEach(folder -> locations.add(Location.parse(folder)));
        Stream.concat(siteFiles(), sslFile().stream()).forEach(file -> locations.add(Location.onDisk(file.toPath())));
        ExtraJars.of(conf).ifPresent(jars -> locations.add(Location.onDisk(jars.folder())));
        return locations;
    }

    private Location home() {
        return homeOf(serviceUser());
    }

    private Location homeOf(String user) {
        Location root = defaultFileSystem();
        if (root.isLocal()) {
            return Location.onDisk(java.nio.file.Path.of(System.getProperty("user.home")));
        }
        return Location.parse(conf.get("dfs.user.home.dir.prefix", "/user"), root)
                .child(user);
    }

    private boolean hasConfiguredDriver(String scheme) {
        String driver = conf.getTrimmed("fs." + scheme + ".impl");
        return driver != null && !driver.contains(".s3native.") && conf.getClassByNameOrNull(driver) != null;
    }

    private Optional<File> sslFile() {
        return settings.confDir().map(folder -> ClientKeyStores.fileIn(folder, conf));
    }

    /** One of the cluster's files, if the configuration folder has it. */
    public Optional<File> confFile(String name) {
        return settings.confDir().map(folder -> new File(folder, name)).filter(File::isFile);
    }

    private Stream<File> siteFiles() {
        return SITE_FILES.stream().flatMap(name -> confFile(name).stream());
    }

    /** Copies values rather than unsetting keys, which would come back whenever Hadoop reloads its files. */
    private static Configuration withoutSecrets(Configuration source) {
        Predicate<String> secret = new SecretKeys(source);
        Configuration copy = new Configuration(false);
        for (Map.Entry<String, String> entry : source) {
            if (!secret.test(entry.getKey())) {
                copy.set(entry.getKey(), entry.getValue());
            }
        }
        return copy;
    }
}
